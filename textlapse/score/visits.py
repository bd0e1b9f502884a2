"""Growing moments into visits: stretches that stay near the moment's similarity and do not overlap.

Similarities here are normalised, from a step's baseline (0) to its maximum (1).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Protocol

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Visit
from textlapse.score.peaks import run_around

LONGEST_VISIT_S = 60.0
"""A longer stretch becomes several visits, so that it is sampled in several places."""
EXTRA_DISCOUNT = 0.99
"""The most confidence that an extra visit can have, as a share of that of the moment it derives from."""


class Samples(Protocol):
    """The times at which something was measured, and the edges of the stretches that they stand for."""

    @property
    def time_s(self) -> Floats: ...

    @property
    def edges_s(self) -> Floats: ...


@dataclass(frozen=True, order=True)
class Moment:
    """A sample at which a step is shown."""

    sample: int
    step: int
    confidence: float
    primary: bool = False


def extent(normalised: Floats, sample: int, edge_threshold: float) -> slice:
    """The samples around `sample` that stay above `edge_threshold` of its normalised similarity."""
    peak = normalised[sample]
    return run_around(normalised >= peak - (1 - edge_threshold) * max(peak, 0.5), sample)


def visits_around(
    moments: Iterable[Moment], normalised: Floats, samples: Samples, edge_threshold: float
) -> tuple[Visit, ...]:
    """A visit for each moment, in time order. `normalised` is by step and sample."""
    groups = [list(group) for _, group in groupby(sorted(moments), key=lambda moment: moment.sample)]
    windows = [extent(normalised[group[0].step], group[0].sample, edge_threshold) for group in groups]
    for index, ((*_, left), (right, *_)) in enumerate(pairwise(groups)):
        one, other = windows[index], windows[index + 1]
        if one.stop > other.start:
            # The border leaves each step the most of what it matches better than the other.
            between = slice(left.sample, right.sample)
            margin = np.cumsum(normalised[left.step, between] - normalised[right.step, between])
            border = left.sample + 1 + int(margin.argmax())
            windows[index] = slice(one.start, min(one.stop, border))
            windows[index + 1] = slice(max(other.start, border), other.stop)

    visits: list[Visit] = []
    for group, window in zip(groups, windows, strict=True):
        # A visit opens where the step was really seen, so that its chapter does not open on the scene before.
        opening_s = samples.time_s[window.start] if window.start else 0.0
        # Steps that share a moment take turns.
        edges_s = np.linspace(opening_s, samples.edges_s[window.stop], len(group) + 1).tolist()
        for moment, (start_s, end_s) in zip(group, pairwise(edges_s), strict=True):
            visits += _pieces(moment, start_s, end_s, normalised[moment.step], samples.time_s)
    return tuple(visits)


def _pieces(
    moment: Moment, start_s: float, end_s: float, normalised: Floats, time_s: Floats
) -> Iterator[Visit]:
    best_s = float(np.clip(time_s[moment.sample], start_s, end_s))
    count = int((end_s - start_s) / LONGEST_VISIT_S) + 1
    for left_s, right_s in pairwise(np.linspace(start_s, end_s, count + 1).tolist()):
        first, last = np.searchsorted(time_s, [left_s, right_s])
        if left_s <= best_s <= right_s:
            yield Visit(moment.step, left_s, right_s, best_s, moment.confidence, moment.primary)
        elif last > first:
            peak = first + normalised[first:last].argmax()
            confidence = moment.confidence * float(np.clip(normalised[peak], 0.5, EXTRA_DISCOUNT))
            yield Visit(moment.step, left_s, right_s, float(time_s[peak]), confidence)
