"""Saliency maps, which give each region its attention."""

from collections.abc import Iterator
from pathlib import Path

from features.extractors import regions
from features.video import Video
from textlapse.extract.embeddings import Sample
from textlapse.extract.regions import saliency
from textlapse.video import probe

EXTRACTOR = saliency.EXTRACTOR
wanted = regions.wanted


def extract(video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
    """Map the sampled frames."""
    saliency.map_video(probe(video.path), root=root, frames=frames)
