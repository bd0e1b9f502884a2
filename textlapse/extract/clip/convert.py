"""Converts open_clip's model for OpenVINO: `python -m textlapse.extract.clip.convert WEIGHTS FOLDER`."""

import sys
import tempfile
from pathlib import Path

import nncf
import open_clip
import openvino as ov
import torch

from textlapse.extract.clip import tokenizer
from textlapse.extract.clip.model import SIDE_PX
from textlapse.extract.clip.on_torch import ImageTower, TextTower, load_model
from textlapse.extract.models import store


def convert(weights: Path, folder: Path) -> None:
    """Write both towers, with 8-bit weights, and the tokenizer into `folder`."""
    model = load_model(weights)
    picture = (SIDE_PX, SIDE_PX, 3)
    _save(ImageTower(model), torch.zeros(2, *picture, dtype=torch.uint8), [-1, *picture], folder / "image")
    _save(TextTower(model), torch.ones(1, 9, dtype=torch.int64), [1, -1], folder / "text")
    tables = open_clip.SimpleTokenizer()
    store(folder / "tokenizer.json", tokenizer.describe(tables.encoder, tables.bpe_ranks).encode())


def _save(tower: torch.nn.Module, example: torch.Tensor, shape: list[int], stem: Path) -> None:
    graph = nncf.compress_weights(
        ov.convert_model(tower.eval(), example_input=example, input=shape),
        mode=nncf.CompressWeightsMode.INT8_SYM,
        # The patch embedding is 3% of the work, and in 8 bits it would be most of the error.
        ignored_scope=nncf.IgnoredScope(types=["Convolution"], validate=False),
    )
    with tempfile.TemporaryDirectory() as scratch:
        ov.save_model(graph, Path(scratch, f"{stem.name}.xml"), compress_to_fp16=False)
        for part in Path(scratch).iterdir():
            store(stem.with_name(part.name), part.read_bytes())


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
