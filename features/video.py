"""One file of the corpus, as tasks pass it about."""

from dataclasses import dataclass
from pathlib import Path

from textlapse.extract.cache import Extractor


@dataclass(frozen=True)
class Video:
    name: str
    layout: str
    medium: str
    """video or photo."""
    path: Path
    content: str = ""
    """The hash of the file, once the corpus stage has taken it."""

    def entry(self, extractor: Extractor) -> Path:
        """Its file in a feature cache, found without reading the video."""
        return extractor.entry(self.content)
