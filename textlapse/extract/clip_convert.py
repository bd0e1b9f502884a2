"""Converts open_clip's model for OpenVINO: `python -m textlapse.extract.clip_convert WEIGHTS FOLDER`."""

import sys
import tempfile
from pathlib import Path

import nncf
import open_clip
import openvino as ov
import torch

from textlapse.extract import tokenizer
from textlapse.extract.clip_torch import ImageTower, TextTower, load_model
from textlapse.extract.models import store


def convert(weights: Path, folder: Path) -> None:
    model = load_model(weights)
    images = torch.zeros(2, 224, 224, 3, dtype=torch.uint8)
    _save(
        ov.convert_model(ImageTower(model), example_input=images, input=[-1, 224, 224, 3]), folder / "image"
    )
    _save(
        ov.convert_model(TextTower(model), example_input=torch.ones(2, 9, dtype=torch.int64)), folder / "text"
    )
    tables = open_clip.SimpleTokenizer()
    store(folder / "tokenizer.json", tokenizer.describe(tables.encoder, tables.bpe_ranks).encode())


def _save(tower: ov.Model, stem: Path) -> None:
    with tempfile.TemporaryDirectory() as d:
        ov.save_model(nncf.compress_weights(tower), f"{d}/m.xml", compress_to_fp16=False)
        for s in (".xml", ".bin"):
            store(stem.with_suffix(s), Path(d, "m" + s).read_bytes())


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
