"""How clear the sampled frames are and how they change: the highlight ranker's motion stream."""

from collections.abc import Iterator
from pathlib import Path

from features.video import Video
from textlapse.extract import activity
from textlapse.extract.embeddings import Sample

EXTRACTOR = activity.EXTRACTOR


def wanted(video: Video) -> bool:
    """Videos that may be rated."""
    return video.medium == "video" and video.layout in ("tvsum", "own")


def extract(video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
    """Measure the sampled frames."""
    activity.measure_samples(video.path, frames, root)
