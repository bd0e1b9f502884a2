"""One module for each extractor that `features.extractors` in params.yaml can name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from features import plugins
from features.video import Video
from textlapse.extract.cache import Extractor
from textlapse.extract.embeddings import Sample


class Extraction(Protocol):
    """What such a module defines."""

    EXTRACTOR: Extractor

    def wanted(self, video: Video) -> bool:
        """Whether any stage needs these features of the video."""

    def extract(self, video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
        """Leave the video's features in the cache at `root`. `frames` is read only if it is used."""


def extraction(name: str) -> Extraction:
    """The module of this name."""
    module: Extraction = plugins.load(__name__, name)
    return module
