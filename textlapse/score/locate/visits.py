"""Growing moments into visits: stretches that stay near the moment's height and do not overlap.

A height runs from a step's low (0) to its best (1).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Visit
from textlapse.score.locate.scenes import Scenes

LONGEST_VISIT_S = 60.0
"""A longer stretch becomes several visits, so that it is sampled in several places."""


@dataclass(frozen=True, order=True)
class Moment:
    sample: int
    step: int
    confidence: float


def extent(heights: Floats, sample: int, edge_height: float) -> slice:
    """The run of samples around `sample` that stay above `edge_height` of its height."""
    outside = np.flatnonzero(heights < heights[sample] - (1 - edge_height) * max(heights[sample], 0.5))
    bounds = np.concatenate([[-1], outside, [len(heights)]])
    index = np.searchsorted(bounds, sample)
    return slice(int(bounds[index - 1]) + 1, int(bounds[index]))


def visits_around(
    moments: Iterable[Moment], height: Floats, scenes: Scenes, edge_height: float
) -> tuple[Visit, ...]:
    groups = [list(group) for _, group in groupby(sorted(moments), key=lambda moment: moment.sample)]
    runs = [extent(height[group[0].step], group[0].sample, edge_height) for group in groups]
    for index, ((*_, left), (right, *_)) in enumerate(pairwise(groups)):
        one, other = runs[index], runs[index + 1]
        if one.stop > other.start:
            # The border leaves each step the most of what it matches better than the other.
            between = slice(left.sample, right.sample)
            lead = np.cumsum(height[left.step, between] - height[right.step, between])
            border = left.sample + 1 + int(lead.argmax())
            runs[index] = slice(one.start, min(one.stop, border))
            runs[index + 1] = slice(max(other.start, border), other.stop)

    visits: list[Visit] = []
    for group, run in zip(groups, runs, strict=True):
        # A visit opens where the step was really seen, so that its chapter does not open on the scene before.
        opening_s = scenes.time_s[run.start] if run.start else 0.0
        # Steps that share a moment take turns.
        edges_s = np.linspace(opening_s, scenes.edges_s[run.stop], len(group) + 1).tolist()
        for moment, (start_s, end_s) in zip(group, pairwise(edges_s), strict=True):
            visits += _pieces(moment, start_s, end_s, height[moment.step], scenes.time_s)
    return tuple(visits)


def _pieces(moment: Moment, start_s: float, end_s: float, heights: Floats, time_s: Floats) -> Iterator[Visit]:
    best_s = float(np.clip(time_s[moment.sample], start_s, end_s))
    count = int((end_s - start_s) / LONGEST_VISIT_S) + 1
    for left_s, right_s in pairwise(np.linspace(start_s, end_s, count + 1).tolist()):
        first, last = np.searchsorted(time_s, [left_s, right_s])
        if left_s <= best_s <= right_s:
            yield Visit(moment.step, left_s, right_s, best_s, moment.confidence)
        elif last > first:
            peak = first + heights[first:last].argmax()
            confidence = moment.confidence * float(np.clip(heights[peak], 0.5, 0.99))
            yield Visit(moment.step, left_s, right_s, float(time_s[peak]), confidence)
