"""The two folders that outlive a run, and the hash that names and guards what is in them."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs
import xxhash

_CHUNK_BYTES = 1 << 18


def features_folder() -> Path:
    """The feature cache, which TEXTLAPSE_CACHE moves."""
    return _folder("TEXTLAPSE_CACHE", "features")


def models_folder() -> Path:
    """The folder of converted models, which TEXTLAPSE_MODELS moves."""
    return _folder("TEXTLAPSE_MODELS", "models")


def _folder(variable: str, name: str) -> Path:
    chosen = os.environ.get(variable) or platformdirs.user_cache_path("textlapse", appauthor=False) / name
    return Path(chosen).expanduser().absolute()


def digest_of_file(path: Path, report: Callable[[float], object] = lambda done_bytes: None) -> str:
    """A 128-bit hash of the whole file, about as fast as it can be read."""
    digest = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
            report(file.tell())
    return digest.hexdigest()


def digest_of_json(value: object) -> str:
    """A 128-bit hash of a JSON value, whatever the order of its keys."""
    return xxhash.xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())
