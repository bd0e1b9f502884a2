"""Converts Whisper for CTranslate2: `python -m textlapse.extract.speech.convert_whisper WEIGHTS FOLDER`."""

import sys
import tempfile
from pathlib import Path

from ctranslate2.converters import TransformersConverter

from textlapse.extract.models import store
from textlapse.extract.speech.whisper import MODEL, MODEL_FILES
from textlapse.storage.downloads import download


def convert(weights: Path, folder: Path) -> None:
    """Write the model for CTranslate2, with 8-bit weights, into `folder`."""
    with tempfile.TemporaryDirectory() as original, tempfile.TemporaryDirectory() as converted:
        Path(original, MODEL.filename).write_bytes(weights.read_bytes())
        for name in ("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"):
            Path(original, name).write_bytes(download(MODEL.repo, name).read_bytes())
        converter = TransformersConverter(original, copy_files=["tokenizer.json"])
        converter.convert(converted, quantization="int8", force=True)
        for name in MODEL_FILES:
            store(folder / name, Path(converted, name).read_bytes())


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
