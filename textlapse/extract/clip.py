"""CLIP: pictures and sentences as unit vectors in one space."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Images = NDArray[np.uint8]

WEIGHTS = ("timm/vit_base_patch32_clip_224.openai", "open_clip_model.safetensors")
WIDTH = 512


class Clip(Protocol):
    def embed_texts(self, texts: Sequence[str]) -> Vectors: ...

    def embed_images(self, images: Images) -> Vectors: ...


@cache
def load_clip(device: str = "auto") -> Clip:
    from textlapse.extract.clip_openvino import OpenVinoClip

    return OpenVinoClip()


def prompt_vectors(prompts: tuple[str, ...], device: str = "auto") -> Vectors:
    return load_clip(device).embed_texts(prompts)
