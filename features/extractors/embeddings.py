"""CLIP vectors of the sampled frames."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from features.video import Video
from textlapse.extract import cache, embeddings
from textlapse.extract.clip import load_clip
from textlapse.video import probe

EXTRACTOR = embeddings.EXTRACTOR


def wanted(video: Video) -> bool:
    """Every video and photograph."""
    return True


def extract(video: Video, frames: Iterator[embeddings.Sample], device: str, root: Path) -> None:
    """Embed the sampled frames."""

    def of_photo() -> cache.Features:
        vectors = load_clip(device).embed_images(np.stack([picture for _, picture in frames]))
        return cache.Features({"time_s": np.zeros(1), "vector": vectors}, {"duration_s": 0.0})

    if video.medium == "photo":
        cache.cached(video.path, EXTRACTOR, of_photo, root=root)
    else:
        embeddings.embed_video(probe(video.path), device, root=root, frames=frames)
