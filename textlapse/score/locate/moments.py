"""From `chance[step, cell]`, the probability that a step is going on, to moments, candidates and visits."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Visit
from textlapse.core.spans import Span
from textlapse.score.locate.grid import Grid
from textlapse.score.locate.numerics import blurred
from textlapse.score.visits import EXTRA_DISCOUNT, Moment, extent, visits_around

EDGE_RATIO = 0.5
"""A visit ends where the chance falls to this share of its best."""
RETURN_CHANCE = 0.5
RETURN_RATIO = 0.8
"""A step comes back where it is likelier there than not, and nearly as likely as at its best."""
APART_CELLS = 3
"""Two places of one step are more than this far apart."""
MOST_CANDIDATES = 3


def some_step(chance: Floats, presence: Floats) -> Floats:
    """By cell, the chance that one of the steps is going on."""
    return np.asarray(np.minimum(presence @ chance, 1))


def best_cells(chance: Floats, on_topic: Floats, chained: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The cells with the most steps expected to be placed right, where the `chained` steps never go back.

    Between near equals, a step takes the cell where a miss would still be `on_topic`.
    """
    best = np.array([_merit(row * (1 + on_topic)).argmax() for row in chance])
    totals = [np.zeros(chance.shape[1], np.float32)]
    for step in np.flatnonzero(chained):
        totals.append(_merit(chance[step] * (1 + on_topic)) + np.maximum.accumulate(totals[-1]))
    last = chance.shape[1]
    for step in np.flatnonzero(chained)[::-1]:
        best[step] = last = int(totals.pop()[: last + 1].argmax())
    return best


def peaks(chance: Floats, first: int) -> Iterator[int]:
    """One step's separate places: `first`, and then the others from the likeliest down."""
    left, cell = _merit(chance), first
    while left[cell] >= 0:
        yield cell
        run = extent(chance / (chance[cell] + 1e-9), cell, (1 + EDGE_RATIO) / 2)
        left[min(run.start, max(cell - APART_CELLS, 0)) : max(run.stop, cell + APART_CELLS + 1)] = -1
        cell = int(left.argmax())


def candidates(chance: Floats, first: int, grid: Grid) -> tuple[Span, ...]:
    """One step's likeliest places, `first` first: each a few seconds, with the moment in the middle."""
    at_s = grid.time_s[list(islice(peaks(chance, first), MOST_CANDIDATES))]
    reach_s = np.minimum(APART_CELLS * grid.cell_s / 2, np.minimum(at_s, grid.duration_s - at_s))
    return tuple(zip((at_s - reach_s).tolist(), (at_s + reach_s).tolist(), strict=True))


def visits(
    chance: Floats, best: NDArray[np.intp], found: NDArray[np.bool_], on_topic: Floats, grid: Grid
) -> tuple[Visit, ...]:
    """A visit's confidence is `on_topic[cell]`, the chance that one of the steps is going on there."""
    steps = np.flatnonzero(found).tolist()
    top = chance[np.arange(len(best)), best][:, None] + 1e-9
    normalised = chance / top
    moments = [Moment(int(best[step]), step, float(on_topic[best[step]]), primary=True) for step in steps]
    claimed = np.zeros(grid.cells, dtype=bool)
    for first in moments:
        claimed[extent(normalised[first.step], first.sample, EDGE_RATIO)] = True
    for first in sorted(moments, key=lambda moment: -moment.confidence):
        row = chance[first.step]
        for cell in peaks(row, first.sample):
            if row[cell] < max(RETURN_CHANCE, RETURN_RATIO * row[first.sample]):
                break
            if not claimed[cell]:
                claimed[extent(normalised[first.step], cell, EDGE_RATIO)] = True
                confidence = min(EXTRA_DISCOUNT * first.confidence, float(row[cell]))
                moments.append(Moment(cell, first.step, confidence))
    return visits_around(moments, normalised, grid, EDGE_RATIO)


def _merit(chance: Floats) -> Floats:
    """A moment lasts a few cells."""
    return np.asarray(chance + blurred(chance, 1) + blurred(chance, 3))
