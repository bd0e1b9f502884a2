"""CLIP: pictures and sentences as unit vectors in one space."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from textlapse.core.arrays import Images, Vectors
from textlapse.errors import InputError
from textlapse.extract import devices
from textlapse.extract.clip.model import MODEL, SIDE_PX, WIDTH
from textlapse.storage.downloads import download
from textlapse.storage.folders import digest_of_json
from textlapse.storage.parquet import Features, kept

__all__ = ["MODEL", "SIDE_PX", "WIDTH", "ClipEncoder", "device_for", "load_clip", "prompt_vectors"]

_PICTURE_CORE_S = 1 / 71
# To import torch and open_clip, start CUDA and load the weights.
_GPU_START_S = 12.0

_loading = threading.RLock()


class ClipEncoder(Protocol):
    """Rows have unit length and do not depend on the rest of the batch. Threads may share one encoder."""

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Sentences into (n, 512). The model reads the first 75 tokens of each, about 60 words."""

    def embed_images(self, images: Images) -> Vectors:
        """RGB pictures (n, 224, 224, 3) into (n, 512)."""


def device_for(device: str, pictures: float) -> str:
    """`auto` becomes the GPU only if this many pictures repay starting it."""
    return devices.choose(device, pictures * _PICTURE_CORE_S, _GPU_START_S)


def load_clip(device: str = "auto") -> ClipEncoder:
    """The one encoder of this process for `device`: "auto", "cpu", "cuda" or what `device_for` gave."""
    with _loading:
        return _load(device)


def prompt_vectors(prompts: tuple[str, ...], device: str = "auto") -> Vectors:
    """`embed_texts` for a fixed bank of prompts, kept on disk beside the model. Not for users' text."""

    def embed() -> Features:
        return Features({"vector": load_clip(device).embed_texts(prompts)})

    return kept(MODEL.folder / f"{digest_of_json(prompts)}.parquet", embed).columns["vector"]


@cache
def _load(device: str) -> ClipEncoder:
    if device == "cpu":
        from textlapse.extract.clip.on_openvino import OpenVinoClip

        return OpenVinoClip()
    if device == "cuda":
        devices.required_gpu()
    elif device not in ("auto", devices.GPU_FIRST):
        raise InputError(f"Unknown device {device!r}. Use auto, cpu or cuda.")
    return _PlacedClip(device)


class _PlacedClip:
    """Sends each batch to its device."""

    def __init__(self, device: str) -> None:
        self._device = device

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        # The CPU is done with sentences before torch could be imported.
        device = "cuda" if self._device == "cuda" else "cpu"
        return devices.run_on(device, lambda place: _at(place).embed_texts(texts))

    def embed_images(self, images: Images) -> Vectors:
        device = device_for(self._device, len(images))
        return devices.run_on(device, lambda place: _at(place).embed_images(images))


def _at(place: str) -> ClipEncoder:
    with _loading:
        return _on_gpu() if place == "cuda" else _load("cpu")


@cache
def _on_gpu() -> ClipEncoder:
    import torch

    from textlapse.extract.clip.on_torch import TorchClip

    return TorchClip(download(MODEL.repo, MODEL.filename), "cuda", torch.float16)
