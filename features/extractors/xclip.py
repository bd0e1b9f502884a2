"""X-CLIP vectors of the sampled frames, for the runs of VDAN that choose that backbone."""

from collections.abc import Iterator
from pathlib import Path

from features.video import Video
from textlapse.extract.embeddings import Sample
from textlapse.networks import picture_backbones

EXTRACTOR = picture_backbones.EXTRACTORS["xclip"]


def wanted(video: Video) -> bool:
    """Every video and photograph."""
    return True


def extract(video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
    """Embed the sampled frames."""
    picture_backbones.describe(video.path, EXTRACTOR.name, frames, device, root)
