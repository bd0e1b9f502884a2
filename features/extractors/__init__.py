"""One module for each extractor that `features.extractors` in params.yaml can name."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from features import plugins
from features.store import Store
from features.video import Video
from textlapse.extract.cache import Extractor
from textlapse.extract.embeddings import Sample
from textlapse.storage.files import atomic
from textlapse.storage.folders import features_folder


class Extraction(Protocol):
    """What such a module defines."""

    EXTRACTOR: Extractor

    def wanted(self, video: Video) -> bool:
        """Whether any stage needs these features of the video."""

    def extract(self, video: Video, frames: Iterator[Sample], device: str, root: Path) -> None:
        """Leave the video's features in the cache at `root`. `frames` is read only if it is used."""


def extraction(name: str) -> Extraction:
    module: Extraction = plugins.load(__name__, name)
    return module


def run(name: str, video: Video, store: Store, device: str) -> None:
    """Fill the video's entry in the features stage. The command's cache gives and gets a copy."""
    module = extraction(name)
    entry, root = video.entry(module.EXTRACTOR), store.folder("features")
    _copy(entry, features_folder(), root)
    module.extract(video, store.frames(video.name), device, root)
    _copy(entry, root, features_folder())


def share_with_command(video: str, store: Store) -> None:
    """Features that came by `dvc pull` are not yet in the command's cache."""
    for entry in store.entries(video).values():
        _copy(entry, store.folder("features"), features_folder())


def _copy(entry: Path, source: Path, target: Path) -> None:
    """From one cache to another that lacks it. A failure costs only the work of making it again."""
    with suppress(OSError):
        if (source / entry).exists() and not (target / entry).exists():
            (target / entry).parent.mkdir(parents=True, exist_ok=True)
            with atomic(target / entry) as partial:
                shutil.copyfile(source / entry, partial)
