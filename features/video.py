"""One file of the corpus, as tasks pass it about."""

from dataclasses import dataclass
from pathlib import Path

from textlapse.extract.cache import Extractor
from textlapse.extract.folders import digest_of_json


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
        """Its file in a feature cache, as `cache.entry_path` names it but without reading the video."""
        recipe = digest_of_json([extractor.version, dict(extractor.settings)])[:16]
        return Path(extractor.name, f"{self.content}-{recipe}.parquet")
