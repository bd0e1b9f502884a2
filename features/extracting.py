"""Filling the features stage, and exchanging copies with the command's cache.

That cache knows an extractor only by its version number, so it may hold what other code made. A copy that the
pipeline puts there therefore has a stamp beside it: the digest of the code that made it.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from features import code
from features.extractors import extraction
from features.store import STAMP, Store
from features.video import Video
from textlapse.storage.files import atomic
from textlapse.storage.folders import features_folder


def modules_of(extractor: str) -> tuple[str, ...]:
    """The modules whose code decides an extractor's features."""
    return f"features.extractors.{extractor}", "features.frames"


def extract(name: str, video: Video, store: Store, device: str) -> None:
    """Fill the video's entry in the features stage. The command's cache gives and gets a copy."""
    module, root = extraction(name), store.folder("features")
    entry = video.entry(module.EXTRACTOR)
    ours, theirs = root / entry, features_folder() / entry
    # A copy that fails costs only the work of making it again.
    with suppress(OSError):
        if not ours.exists() and _is_current(theirs, ours, name):
            _copy(theirs, ours)
    module.extract(video, store.frames(video.name), device, root)
    _give(ours, theirs)


def share_with_command(video: str, store: Store) -> None:
    """Features that came by `dvc pull` are not yet in the command's cache."""
    for entry in store.entries(video).values():
        _give(store.folder("features") / entry, features_folder() / entry)


def _is_current(theirs: Path, ours: Path, extractor: str) -> bool:
    """What the command made has no stamp, and counts if it is newer than the code."""
    if (stamp := theirs.with_suffix(".code")).exists():
        return stamp.read_bytes() == ours.with_name(STAMP).read_bytes()
    return theirs.stat().st_mtime > max(path.stat().st_mtime for path in code.files(*modules_of(extractor)))


def _give(ours: Path, theirs: Path) -> None:
    with suppress(OSError):
        _copy(ours, theirs)
        _copy(ours.with_name(STAMP), theirs.with_suffix(".code"))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic(target) as partial:
        shutil.copyfile(source, partial)
