"""The feature cache: a Parquet file for each video and extractor, found by the video's content."""

import json
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from textlapse import progress
from textlapse.errors import InputError
from textlapse.extract.folders import digest_of_file, digest_of_json, features_folder
from textlapse.extract.parquet import Features, read, write
from textlapse.files import atomic

__all__ = ["Extractor", "Features", "cached", "content_digest", "entry_path", "kept", "read", "write"]

_log = logging.getLogger(__name__)
# The coarsest clock of a file system (FAT's). Within one tick, a second edit would leave no trace.
_TICK_NS = 2_000_000_000
# Raised when the same file comes to give other pictures, sound or times, which outdates every extractor.
_DECODING_VERSION = 2
_WAY_OUT = "TEXTLAPSE_CACHE moves the cache, and TEXTLAPSE_MODELS the models."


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
    state = _state(video)
    entry = entry_path(video, extractor, root=root)

    def checked() -> Features:
        features = compute()
        if _state(video) != state and entry_path(video, extractor, root=root) != entry:
            raise InputError(f"{video} changed while it was being read. Run again once it is complete.")
        # Through JSON, so that a miss gives exactly what a hit will.
        facts = json.dumps({**features.facts, "extractor": asdict(extractor)})
        return Features(features.columns, json.loads(facts))

    return kept(entry, checked, required=root is not None)


def kept(entry: Path, compute: Callable[[], Features], *, required: bool = False) -> Features:
    """What `entry` holds, or if it is missing or damaged, what `compute` gives, stored there."""
    if (features := read(entry)) is not None:
        return features
    features = compute()
    try:
        write(entry, features)
    except OSError as error:
        fault = f"Cannot write to {entry.parent} ({error.strerror})"
        if required:
            raise InputError(f"{fault}. Choose another folder, or free some space.") from error
        _log.warning("%s, so the next run will repeat this work. %s", fault, _WAY_OUT)
    return features


def entry_path(video: Path, extractor: Extractor, *, root: Path | None = None) -> Path:
    return (root or features_folder()) / extractor.entry(content_digest(video))


def content_digest(video: Path) -> str:
    """A hash of every byte of the file. It is remembered until the file is touched, moved or replaced."""
    state = _state(video)
    note = features_folder() / "digests" / digest_of_json(str(video.resolve()))
    with suppress(OSError, ValueError):
        digest, proof = note.read_text("ascii").split()
        if proof == digest_of_json([state, digest]):
            return digest
    settled = time.time_ns() - state.changed_ns > _TICK_NS
    with _reading(video), progress.bar("Read", state.size_bytes) as report:
        digest = digest_of_file(video, report)
    if settled:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            with atomic(note) as partial:
                partial.write_text(f"{digest} {digest_of_json([state, digest])}")
    return digest


class _State(NamedTuple):
    inode: int
    size_bytes: int
    modified_ns: int
    changed_ns: int
    """Unlike the time of modification, no program can set this back."""


def _state(video: Path) -> _State:
    with _reading(video):
        status = video.stat()
    # On Windows, ctime is when the file was created.
    changed_ns = max(status.st_ctime_ns, status.st_mtime_ns) if os.name == "nt" else status.st_ctime_ns
    return _State(status.st_ino, status.st_size, status.st_mtime_ns, changed_ns)


@contextmanager
def _reading(video: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot read {video} ({error.strerror}). Check its name and permissions."
        ) from error
