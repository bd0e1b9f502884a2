"""Timed words by file: kept in the feature cache, and joined into those of a recording."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from textlapse.core.transcript import Cue, within
from textlapse.extract.cache import Extractor, Features, cached
from textlapse.extract.embeddings import duration_s
from textlapse.video import Source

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


def joined(recording: Sequence[Source], by_file: Sequence[Sequence[Cue]]) -> list[Cue]:
    """Each file's cues, on the recording's timeline."""
    if not any(by_file):
        return []
    cues, start_s = [], 0.0
    for length_s, own in zip(map(duration_s, recording), by_file, strict=True):
        cues += within(own, length_s, start_s)
        start_s += length_s
    return cues
