"""The digest of a video's content, remembered so that a file is read only once."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from textlapse import progress
from textlapse.errors import InputError
from textlapse.storage.files import atomic
from textlapse.storage.folders import digest_of_file, digest_of_json, features_folder

# The coarsest clock of a file system (FAT's). Within one tick, a second edit would leave no trace.
_TICK_NS = 2_000_000_000


def content_digest(video: Path) -> str:
    """A hash of every byte of the file. It is remembered until the file is touched, moved or replaced."""
    state = file_state(video)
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


class FileState(NamedTuple):
    """What the file system knows of a file, and changes with any edit."""

    inode: int
    size_bytes: int
    modified_ns: int
    changed_ns: int
    """Unlike the time of modification, no program can set this back."""


def file_state(video: Path) -> FileState:
    """The file's state now."""
    with _reading(video):
        status = video.stat()
    # On Windows, ctime is when the file was created.
    changed_ns = max(status.st_ctime_ns, status.st_mtime_ns) if os.name == "nt" else status.st_ctime_ns
    return FileState(status.st_ino, status.st_size, status.st_mtime_ns, changed_ns)


@contextmanager
def _reading(video: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot read {video} ({error.strerror}). Check its name and permissions."
        ) from error
