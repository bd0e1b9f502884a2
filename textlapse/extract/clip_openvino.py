"""CLIP on a CPU."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import openvino as ov

from textlapse.extract.clip import WEIGHTS, WIDTH, Images, Vectors
from textlapse.extract.models import converted
from textlapse.extract.tokenizer import ClipTokenizer


def _folder(*files: str) -> Path:
    return converted("clip-0", files, converter="textlapse.extract.clip_convert", weights=WEIGHTS)


def _compile(name: str) -> ov.CompiledModel:
    settings = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128}
    return ov.Core().compile_model(_folder(f"{name}.xml", f"{name}.bin") / f"{name}.xml", "CPU", settings)


class OpenVinoClip:
    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        rows = [self._text(np.array([self._tokenizer(text)]))[0] for text in texts]
        return np.array(rows, np.float32).reshape(-1, WIDTH)

    def embed_images(self, images: Images) -> Vectors:
        parts = [self._image(images[at : at + 16])[0] for at in range(0, len(images), 16)]
        return np.concatenate([np.empty((0, WIDTH), np.float32), *parts])

    @cached_property
    def _tokenizer(self) -> ClipTokenizer:
        return ClipTokenizer(_folder("tokenizer.json") / "tokenizer.json")

    @cached_property
    def _text(self) -> ov.CompiledModel:
        return _compile("text")

    @cached_property
    def _image(self) -> ov.CompiledModel:
        return _compile("image")
