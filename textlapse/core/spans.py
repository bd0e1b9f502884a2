"""Sets of time spans, each a half-open (start, end) in seconds, and the spans that samples stand for."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from textlapse.core.arrays import Floats, Ints

Span = tuple[float, float]


def union(spans: Iterable[Span]) -> list[Span]:
    """The same times, in order and without overlap."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def without(spans: Iterable[Span], removed: Iterable[Span]) -> list[Span]:
    """The times of `spans` that are in none of `removed`."""
    edges = [
        -math.inf,
        *(edge for start, end in union(removed) if end > start for edge in (start, end)),
        math.inf,
    ]
    gap_starts, gap_ends = edges[::2], edges[1::2]
    return [
        (max(start, gap_starts[gap]), min(end, gap_ends[gap]))
        for start, end in union(spans)
        if end > start
        for gap in range(bisect_right(gap_ends, start), bisect_left(gap_starts, end))
    ]


def total_s(spans: Iterable[Span]) -> float:
    """How long the spans last, counting an overlap once."""
    return sum(end - start for start, end in union(spans))


def runs(mask: ArrayLike) -> Ints:
    """A row of (start, stop) for each run of true values, such that `mask[start:stop]` is the run."""
    return np.flatnonzero(np.diff(np.asarray(mask, bool), prepend=False, append=False)).reshape(-1, 2)


def sample_edges_s(time_s: Floats, duration_s: float) -> Floats:
    """Each sample stands for the time between two of these: that which is nearest to it."""
    return np.concatenate([[0.0], _midpoints(time_s), [duration_s]])


def nearest_sample(time_s: Floats, wanted_s: Floats) -> np.ndarray:
    """For each wanted time, the index of the nearest of the rising `time_s`."""
    return np.searchsorted(_midpoints(time_s), wanted_s)


def _midpoints(values: Floats) -> Floats:
    return (values[1:] + values[:-1]) / 2
