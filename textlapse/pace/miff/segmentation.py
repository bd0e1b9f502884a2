"""A score per frame into a level per frame: 0 for what is not relevant, and higher for what is more so."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats

Levels = NDArray[np.intp]

SMOOTHING_S = 1.0
WINDOW_S = 5.0
LEAST_STEP = 0.2
"""Thresholds stop once one is within this share of the top score from the one before."""
JOINED_GAP_S = 5.0
SHORTEST_RUN_S = 3.0
SHORTEST_RUN_FRAMES = 50


class Run(NamedTuple):
    """The frames from `start` up to `end`, all of one level."""

    start: int
    end: int
    level: int


def levels(score: Floats, fps: float = 30.0, *, shortest_dull_run: int = SHORTEST_RUN_FRAMES) -> Levels:
    """Each frame's level. A run of level 0 under `shortest_dull_run` frames joins a relevant neighbour."""
    level = np.zeros(len(score), np.intp)
    shortest = max(SHORTEST_RUN_S * fps, SHORTEST_RUN_FRAMES)
    for number, threshold in reversed(list(enumerate(_thresholds(_smoothed(score, fps)), 1))):
        passing = np.flatnonzero((score > threshold) & (level == 0))
        taken_before = np.cumsum(level > 0)[passing]
        parted = (np.diff(passing) > JOINED_GAP_S * fps) | (np.diff(taken_before) > 0)
        for group in np.split(passing, np.flatnonzero(parted) + 1):
            if group.size and group[-1] + 1 - group[0] >= shortest:
                level[group[0] : group[-1] + 1] = number
    for start, end, number in runs(level):
        if number == 0 and end - start < min(shortest_dull_run, len(level)):
            level[start:end] = min(level[side] for side in (start - 1, end) if 0 <= side < len(level))
    return level


def runs(level: Levels) -> list[Run]:
    """The stretches of one level, as half-open ranges of frames."""
    starts = np.flatnonzero(np.diff(level, prepend=-1)).tolist()
    return list(map(Run, starts, [*starts[1:], len(level)], level[starts].tolist()))


def _smoothed(score: Floats, fps: float) -> Floats:
    reach = round(WINDOW_S * fps / 2)
    window = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (SMOOTHING_S * fps)) ** 2)
    return np.convolve(np.pad(score, reach, "edge"), window / window.sum(), "valid")


def _thresholds(smoothed: Floats) -> list[float]:
    values = np.sort(smoothed)
    found = [0.0]
    # The margin tells a flat score from one that varies, whatever smoothing did to its last digits.
    while values[-1] - values[0] > 1e-6 * abs(values[-1]):
        values = values[_otsu_split(values) :]
        found.append(float(values[0]) * (1 - 1e-9))
        if found[-1] - found[-2] <= LEAST_STEP * values[-1]:
            break
    return found[1:]


def _otsu_split(rising: Floats) -> int:
    """How many of the values fall in the lower of the two classes that differ most."""
    below = np.arange(1, len(rising))
    excess = np.cumsum(rising - rising.mean())[:-1]
    return int(np.argmax(excess**2 / (below * (len(rising) - below)))) + 1
