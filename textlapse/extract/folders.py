"""The two folders that outlive a run, and the checksum that guards what is in them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
import xxhash

from textlapse.errors import InputError

_CHUNK_BYTES = 1 << 20


def features_folder() -> Path:
    return _folder("TEXTLAPSE_CACHE", "features")


def models_folder() -> Path:
    return _folder("TEXTLAPSE_MODELS", "models")


def _folder(variable: str, name: str) -> Path:
    chosen = os.environ.get(variable) or platformdirs.user_cache_path("textlapse", appauthor=False) / name
    return Path(chosen).expanduser().absolute()


@contextmanager
def writing(folder: Path, variable: str) -> Iterator[None]:
    """Make `folder`, and turn a failure to write in it into one line."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror or error}). Set {variable} to another folder."
        ) from error


def digest_of(path: Path) -> str:
    """A 128-bit hash of the whole file, about as fast as it can be read."""
    digest = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()
