"""CLIP: pictures and sentences as unit vectors in one space."""

import ctypes
import sys
import threading
from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.extract.folders import digest_of_json
from textlapse.extract.models import Conversion, download

Vectors = NDArray[np.float32]
Images = NDArray[np.uint8]

ARCHITECTURE = "ViT-B-32-quickgelu"
SIDE_PX = 224
WIDTH = 512
# The name changes with anything that changes the vectors, and is part of the key of all that is cached.
MODEL = Conversion(
    name="clip-vit-b-32-openai-1",
    repo="timm/vit_base_patch32_clip_224.openai",
    filename="open_clip_model.safetensors",
    converter="textlapse.extract.clip_convert",
)

_loading = threading.RLock()


class Clip(Protocol):
    """Rows have unit length and do not depend on the rest of the batch. Threads may share one Clip."""

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Sentences into (n, 512). The model reads the first 75 tokens of each, about 60 words."""

    def embed_images(self, images: Images) -> Vectors:
        """RGB pictures (n, 224, 224, 3) into (n, 512)."""


def load_clip(device: str = "auto") -> Clip:
    """The one Clip of this process for `device`: "auto", "cpu" or "cuda"."""
    with _loading:
        return _load(device)


def prompt_vectors(prompts: tuple[str, ...], device: str = "auto") -> Vectors:
    """`embed_texts` for a fixed bank of prompts, kept on disk beside the model. Not for users' text."""
    from textlapse.extract.cache import Features, kept

    def embed() -> Features:
        return Features({"vector": load_clip(device).embed_texts(prompts)})

    return kept(MODEL.folder / f"{digest_of_json(prompts)}.parquet", embed).columns["vector"]


@cache
def _load(device: str) -> Clip:
    match device:
        case "auto":
            return _SharedClip() if _has_nvidia_driver() else load_clip("cpu")
        case "cpu":
            from textlapse.extract.clip_openvino import OpenVinoClip

            return OpenVinoClip()
        case "cuda" if _has_gpu():
            import torch

            from textlapse.extract.clip_torch import TorchClip

            return TorchClip(download(MODEL.repo, MODEL.filename), "cuda", torch.float16)
        case "cuda":
            raise InputError("There is no NVIDIA GPU that torch can use. Use --device cpu.")
    raise InputError(f"Unknown device {device!r}. Use auto, cpu or cuda.")


class _SharedClip:
    """Pictures go to the GPU. Sentences stay on the CPU, which is done before torch could be imported."""

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        return load_clip("cpu").embed_texts(texts)

    def embed_images(self, images: Images) -> Vectors:
        return load_clip("cuda" if _has_gpu() else "cpu").embed_images(images)


def _has_gpu() -> bool:
    if not _has_nvidia_driver():
        return False
    import torch

    return torch.cuda.is_available()


def _has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
