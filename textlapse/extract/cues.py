"""Keeping timed words in the feature cache."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from textlapse.extract.cache import Extractor, Features, cached
from textlapse.transcript import Cue

_COLUMNS = {"start": float, "end": float, "text": str}


def cached_cues(video: Path, extractor: Extractor, compute: Callable[[], Iterable[Cue]]) -> list[Cue]:
    """The video's cues, from the cache or else from `compute`."""

    def table() -> Features:
        cues = list(compute())
        return Features(
            {name: np.array([getattr(cue, name) for cue in cues], kind) for name, kind in _COLUMNS.items()}
        )

    columns = cached(video, extractor, table).columns
    return list(map(Cue, *(columns[name].tolist() for name in _COLUMNS)))
