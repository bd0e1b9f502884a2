"""Stretches whose speed the user has fixed, laid over any style.

The style sees a relevance with nothing in those stretches, and whatever it does there is replaced. It
is asked again, for a little more or less, until the whole is of the length wanted.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textlapse.intervals import Span, total_s, without
from textlapse.pace.profile import CELL_S, RAMP_RATIO
from textlapse.pace.target import Target
from textlapse.plans import Segment
from textlapse.relevance import Floats, Relevance

Style = Callable[[Relevance, Target], tuple[Segment, ...]]

_TRIES = 6
_NEAR_ENOUGH_S = 0.01
_FLASH_S = 1.0


class _Runs(NamedTuple):
    start_s: Floats
    end_s: Floats
    speed: Floats
    free: np.ndarray

    def played_s(self) -> Floats:
        return (self.end_s - self.start_s) / self.speed


def overlay(
    style: Style, relevance: Relevance, target: Target, fixed: Sequence[Segment]
) -> tuple[Segment, ...]:
    """`fixed` does not overlap itself, and leaves the rest a possible speed. An infinite speed is a cut."""
    if not fixed:
        return style(relevance, target)
    duration_s = relevance.duration_s
    spans = sorted((stretch.start, stretch.end) for stretch in fixed)
    relevance = _hushed(relevance, spans)
    fixed_s = sum((stretch.end - stretch.start) / stretch.speed for stretch in fixed)

    tries = []
    asked_s = target.length_s - fixed_s + total_s(spans) / target.max_speed
    for _ in range(_TRIES):
        asked_s = min(max(asked_s, duration_s / target.max_speed), duration_s)
        runs = _lay(style(relevance, replace(target, length_s=asked_s)), fixed)
        over_s = float(runs.played_s().sum()) - target.length_s
        # A little too long is the better miss, since a skim can be trimmed but not stretched.
        tries.append((over_s < -1e-6, abs(over_s), runs))
        if -1e-6 <= over_s < _NEAR_ENOUGH_S:
            break
        asked_s -= (
            (over_s - _NEAR_ENOUGH_S / 2)
            * asked_s
            / max(float(runs.played_s()[runs.free].sum()), asked_s / 100)
        )
    runs = _made_exact(min(tries, key=lambda attempt: attempt[:2])[2], target)
    return tuple(map(Segment, runs.start_s.tolist(), runs.end_s.tolist(), runs.speed.tolist()))


def _hushed(relevance: Relevance, spans: Sequence[Span]) -> Relevance:
    score = relevance.score.copy()
    for span in spans:
        score[slice(*np.searchsorted(relevance.time_s, span))] = 0
    visits = [
        replace(visit, start_s=start_s, end_s=end_s, best_s=min(max(visit.best_s, start_s), end_s))
        for visit in relevance.visits
        for start_s, end_s in without([(visit.start_s, visit.end_s)], spans)
        if end_s - start_s >= min(_FLASH_S, visit.end_s - visit.start_s)
    ]
    return replace(relevance, score=score, visits=tuple(visits))


def _lay(segments: Sequence[Segment], fixed: Sequence[Segment]) -> _Runs:
    """The style's segments with the fixed ones over them, and ramps where the two meet."""
    joints_s = np.unique([(stretch.start, stretch.end) for stretch in fixed if stretch.speed < math.inf])
    fastest = max(part.speed for part in (*segments, *fixed) if part.speed < math.inf)
    cells = max(math.ceil(math.log(fastest, RAMP_RATIO)), 0)
    ramps_s = np.add.outer(joints_s, CELL_S * np.arange(-cells, cells + 1))
    edges_s = np.unique(
        [*ramps_s.ravel(), *(at_s for part in (*segments, *fixed) for at_s in (part.start, part.end))]
    )

    speed, free = np.full(len(edges_s) - 1, math.inf), np.ones(len(edges_s) - 1, dtype=bool)
    for parts, is_free in ((segments, True), (fixed, False)):
        for part in parts:
            inside = slice(*np.searchsorted(edges_s, [part.start, part.end]))
            speed[inside], free[inside] = part.speed, is_free
    shown = speed < math.inf
    for joint_s, ramp_s in zip(joints_s, ramps_s, strict=True):
        first, joint, last = np.searchsorted(edges_s, [ramp_s[0], joint_s, ramp_s[-1]])
        slowest = max(speed[max(joint - 1, 0) : joint + 1].min(), 1)
        away = np.ceil(np.abs((edges_s[first:last] + edges_s[first + 1 : last + 1]) / 2 - joint_s) / CELL_S)
        speed[first:last] = np.minimum(speed[first:last], slowest * RAMP_RATIO**away)
    speed[~shown | (np.diff(edges_s) < 1e-6)] = math.inf

    starts = np.flatnonzero(np.concatenate([[True], (speed[1:] != speed[:-1]) | (free[1:] != free[:-1])]))
    runs = _Runs(edges_s[starts], edges_s[np.append(starts[1:], -1)], speed[starts], free[starts])
    # Of a skim's part, a fixed stretch may leave a scrap between two cuts.
    cut = np.pad(runs.speed == math.inf, 1, constant_values=True)
    scrap = runs.free & cut[:-2] & cut[2:] & (runs.speed == 1) & (runs.played_s() < _FLASH_S)
    return _Runs(*(column[~cut[1:-1] & ~scrap] for column in runs))


def _made_exact(runs: _Runs, target: Target) -> _Runs:
    """Take up what is left over: from the end of a skim's longest part, or else from the fast parts."""
    over_s = float(runs.played_s().sum()) - target.length_s
    spare_s = runs.played_s() * runs.free
    if np.all(runs.speed == 1) and -1e-6 <= over_s <= spare_s.max() - _FLASH_S:
        runs.end_s[spare_s.argmax()] -= over_s
        return runs
    density, width_s = 1 / runs.speed, runs.end_s - runs.start_s
    bound = np.minimum(density, 1 / target.max_speed) if over_s > 0 else np.maximum(density, 1)
    # Only where the ramps alone are too long do the fixed stretches give way as well.
    for movable in (
        runs.free & (runs.speed > 2),
        runs.free,
        runs.free | (runs.speed > 1),
        np.ones_like(runs.free),
    ):
        room = (density - bound) * movable
        if abs(room_s := float(room @ width_s)) >= abs(over_s) > 0:
            return runs._replace(speed=1 / (density - room * over_s / room_s))
    movable = runs.free if runs.free.any() else ~runs.free
    played_s = float(runs.played_s()[movable].sum())
    return runs._replace(speed=np.where(movable, runs.speed * played_s / (played_s - over_s), runs.speed))
