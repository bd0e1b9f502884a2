"""Regions with a box, a confidence and words, for Bag of Topics."""

from collections.abc import Iterator
from pathlib import Path

from features.video import Video
from textlapse.extract import regions
from textlapse.extract.embeddings import Sample
from textlapse.video import probe

EXTRACTOR = regions.EXTRACTOR


def wanted(video: Video) -> bool:
    """Videos on which Bag of Topics is measured."""
    return video.medium == "video" and video.layout in ("msrvtt", "youcook2", "coin", "charades_sta", "own")


def extract(video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
    """Find and name the regions of the sampled frames."""
    regions.describe_video(probe(video.path), device, root=root, frames=frames)
