"""The camera's motion. It needs ten pictures a second, so it decodes the video and not the sampled frames."""

from collections.abc import Iterator
from pathlib import Path

from features.video import Video
from textlapse.extract import motion
from textlapse.extract.embeddings import Sample
from textlapse.video import probe

EXTRACTOR = motion.EXTRACTOR


def wanted(video: Video) -> bool:
    """Videos on which steadiness may be measured."""
    return video.medium == "video" and video.layout == "own"


def extract(video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
    """Decode the video, and track its camera."""
    motion.measure_motion(probe(video.path), root=root)
