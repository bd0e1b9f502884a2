"""Trained weights on OpenVINO. They are converted at first use, which alone needs torch."""

import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np

from textlapse.errors import InputError
from textlapse.extract.runtime import small_network
from textlapse.networks.designs import designs
from textlapse.networks.graphs import Networks
from textlapse.storage import weights
from textlapse.storage.folders import models_folder

_KIND, _VERSION = "openvino", 1
"""Raise the version when the same weights come to give other graphs."""


def converted(trained: weights.Weights) -> Networks:
    """The weights' networks on OpenVINO."""
    path = models_folder() / "vdan" / f"{trained.kind}-{trained.checksum}.safetensors"
    try:
        graphs = weights.load(path, _KIND, _VERSION)
    except InputError:
        graphs = _convert(trained)
        # In a read-only folder this costs each run a few seconds.
        with suppress(OSError):
            weights.save(path, graphs)
    networks = {name: small_network(xml, graphs.tensors[name]) for name, xml in graphs.settings.items()}
    design, agent_design = designs(trained.settings)
    return Networks(design, agent_design, **networks)


def _convert(trained: weights.Weights) -> weights.Weights:
    """For each network, its constants as a tensor of bytes and its graph as a setting."""
    import openvino as ov

    from textlapse.networks.model import Model

    constants, graphs = {}, {}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        for name, (module, example) in Model.of(trained).graphs().items():
            path = Path(scratch, f"{name}.xml")
            ov.save_model(ov.convert_model(module, example_input=example), path, compress_to_fp16=False)
            graphs[name] = path.read_text(encoding="utf-8")
            constants[name] = np.fromfile(path.with_suffix(".bin"), np.uint8)
    return weights.Weights(_KIND, _VERSION, constants, graphs)
