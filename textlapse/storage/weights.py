"""Trained weights as safetensors files that say what they are for."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import xxhash
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.storage.files import atomic

FOLDER = Path(__file__).parents[1] / "weights"
# One entry holds everything: safetensors writes several in an order that changes from run to run.
_ENTRY = "textlapse"
_NON_COMMERCIAL = ("vdan-t",)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Weights:
    """The content of a weights file."""

    kind: str
    """The scorer that they are for, as `--scorer` names it."""
    version: int
    """Of the format. It rises whenever the code could no longer use older files."""
    tensors: Mapping[str, NDArray[Any]]
    settings: Mapping[str, Any] = field(default_factory=dict)
    """JSON values: whatever is needed, beside the tensors, to rebuild the model."""

    @property
    def label(self) -> dict[str, Any]:
        return {"kind": self.kind, "version": self.version, "settings": dict(self.settings)}

    @property
    def checksum(self) -> str:
        digest = xxhash.xxh3_128(json.dumps(self.label, sort_keys=True).encode())
        for name, tensor in sorted(self.tensors.items()):
            digest.update(f"{name} {tensor.dtype} {tensor.shape}".encode())
            digest.update(tensor.tobytes())
        return digest.hexdigest()


def shipped(kind: str) -> Path:
    """Where the package keeps weights of this kind, if it has any."""
    return FOLDER / f"{kind}.safetensors"


def announce_terms(kind: str, path: Path | None) -> None:
    """Say so if the weights that a scorer is given, or else has, are shipped ones that limit their use."""
    if kind in _NON_COMMERCIAL and (path is None or path.read_bytes() == shipped(kind).read_bytes()):
        _log.warning(
            "The %s weights, which the agent style also uses, are for non-commercial research only. See %s.",
            kind,
            shipped(kind).with_suffix(".md"),
        )


def save(path: Path, weights: Weights) -> None:
    """The same weights always give the same bytes."""
    tensors = {name: np.array(tensor, order="C") for name, tensor in weights.tensors.items()}
    metadata = {_ENTRY: json.dumps({**weights.label, "checksum": weights.checksum}, sort_keys=True)}
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as partial:
        partial.write_bytes(safetensors.numpy.save(tensors, metadata))


def load(path: Path, kind: str, version: int) -> Weights:
    """Weights of this kind and format version. Any other file is refused."""
    way_out = f"Give a file that the pipeline wrote for {kind}"
    way_out += ", or leave out --weights." if shipped(kind).exists() else "."
    if path == shipped(kind):
        way_out = "Install textlapse again."
    if not path.is_file():
        raise InputError(f"There is no weights file {path}. {way_out}")
    damaged = InputError(f"{path} is damaged, or is not a file of textlapse's weights. {way_out}")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            label = json.loads((file.metadata() or {})[_ENTRY])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        found = Weights(label["kind"], label["version"], tensors, label["settings"])
        if found.checksum != label["checksum"]:
            raise damaged
    except (OSError, KeyError, ValueError, TypeError, AttributeError, safetensors.SafetensorError) as error:
        raise damaged from error
    if found.kind != kind:
        raise InputError(f"{path} holds weights for {found.kind}, not {kind}. {way_out}")
    if found.version != version:
        raise InputError(
            f"{path} has format version {found.version}, and this textlapse reads {version}. "
            "Train the weights again with `dvc repro`."
        )
    return found
