"""The feature cache: a Parquet file for each video and extractor, found by the video's content."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from textlapse.errors import InputError
from textlapse.storage.digests import content_digest, file_state
from textlapse.storage.folders import digest_of_json, features_folder
from textlapse.storage.parquet import Features, kept, read, write

__all__ = ["Extractor", "Features", "cached", "content_digest", "entry_path", "kept", "read", "write"]

# Raised when the same file comes to give other pictures, sound or times, which outdates every extractor.
_DECODING_VERSION = 2


@dataclass(frozen=True)
class Extractor:
    """Everything but the video that decides what features come out."""

    name: str
    version: int
    settings: Mapping[str, object] = field(default_factory=dict)
    """JSON values."""

    def entry(self, content: str) -> Path:
        """Where in a cache the features go of the video whose digest is `content`."""
        recipe = digest_of_json([_DECODING_VERSION, self.version, dict(self.settings)])[:16]
        return Path(self.name, f"{content}-{recipe}.parquet")


def cached(
    video: Path, extractor: Extractor, compute: Callable[[], Features], *, root: Path | None = None
) -> Features:
    """The video's features, from the cache or else from `compute`.

    `root` takes the place of the user's cache. The files are then the point, so failing to write is an error.
    """
    state = file_state(video)
    entry = entry_path(video, extractor, root=root)

    def checked() -> Features:
        features = compute()
        if file_state(video) != state and entry_path(video, extractor, root=root) != entry:
            raise InputError(f"{video} changed while it was being read. Run again once it is complete.")
        # Through JSON, so that a miss gives exactly what a hit will.
        facts = json.dumps({**features.facts, "extractor": asdict(extractor)})
        return Features(features.columns, json.loads(facts))

    return kept(entry, checked, required=root is not None)


def entry_path(video: Path, extractor: Extractor, *, root: Path | None = None) -> Path:
    """Where the video's features are kept, under `root` or else in the user's cache."""
    return (root or features_folder()) / extractor.entry(content_digest(video))
