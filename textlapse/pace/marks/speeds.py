"""The user's marks over a style that plays everything, with ramps where a mark meets the style's speeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.spans import total_s
from textlapse.pace.marks import Marks
from textlapse.pace.profile import CELL_S, RAMP_RATIO
from textlapse.pace.target import Target
from textlapse.pace.traits import Traits

_FREE, _AVOIDED, _KEPT, _DROPPED = range(4)
_FOLLOWED_SPEED = 2.0


@dataclass(frozen=True)
class Speeds:
    """A style's speeds with the marks applied, as runs of one speed and one kind of mark."""

    start_s: Floats
    end_s: Floats
    speed: Floats
    kind: np.ndarray

    @classmethod
    def of(cls, segments: Sequence[Segment], marks: Marks, target: Target, traits: Traits) -> Self:
        """Override the segments' speeds inside the marks, and ramp at the marks' boundaries."""
        avoided_speed = _avoided_speed(marks, target)
        layers = {
            _FREE: segments,
            _AVOIDED: [Segment(*span, avoided_speed) for span in marks.avoid],
            _KEPT: [Segment(*span, 1.0) for span in marks.keep],
            _DROPPED: [Segment(*span, math.inf) for span in marks.drop],
        }
        boundaries_s = np.unique([*marks.keep, *marks.avoid])
        cells = math.ceil(math.log(target.max_speed, RAMP_RATIO))
        ramps_s = np.add.outer(boundaries_s, CELL_S * np.arange(-cells, cells + 1))
        ends_s = [at_s for parts in layers.values() for part in parts for at_s in (part.start, part.end)]
        edges_s = np.unique([*ramps_s.ravel(), *ends_s])

        speed, kind = np.full(len(edges_s) - 1, math.inf), np.full(len(edges_s) - 1, _DROPPED)
        for own_kind, parts in layers.items():
            for part in parts:
                inside = slice(*np.searchsorted(edges_s, [part.start, part.end]))
                speed[inside], kind[inside] = part.speed, own_kind
        middles_s = (edges_s[1:] + edges_s[:-1]) / 2
        for boundary_s, ramp_s in zip(boundaries_s, ramps_s, strict=True):
            first, boundary, last = np.searchsorted(edges_s, [ramp_s[0], boundary_s, ramp_s[-1]])
            slowest = max(speed[max(boundary - 1, 0) : boundary + 1].min(), 1)
            cells_away = np.ceil(np.abs(middles_s[first:last] - boundary_s) / CELL_S)
            speed[first:last] = np.minimum(speed[first:last], slowest * RAMP_RATIO**cells_away)
        speed = speed.clip(traits.slowest, target.max_speed)

        starts = np.flatnonzero(np.append(True, (np.diff(speed) != 0) | (np.diff(kind) != 0)))
        start_s, end_s = edges_s[starts], edges_s[np.append(starts[1:], -1)]
        shown = (kind[starts] != _DROPPED) & (end_s - start_s > 1e-6)
        return cls(start_s[shown], end_s[shown], speed[starts][shown], kind[starts][shown])

    @property
    def free_s(self) -> float:
        return float((self.end_s - self.start_s) / self.speed @ (self.kind == _FREE))

    @property
    def length_s(self) -> float:
        return float(np.sum((self.end_s - self.start_s) / self.speed))

    def fitted(self, target: Target) -> tuple[Segment, ...]:
        """Move towards the top speed or towards normal speed: first the fast parts, and never the kept."""
        over_s, density = self.length_s - target.length_s, 1 / self.speed
        bound = np.full_like(density, 1 / target.max_speed) if over_s > 0 else np.maximum(density, 1)
        free = self.kind == _FREE
        for movable in (free & (self.speed > _FOLLOWED_SPEED), free, self.kind != _KEPT):
            room = (density - bound) * movable
            if abs(room_s := float(room @ (self.end_s - self.start_s))) >= abs(over_s):
                break
        if room_s:
            density = density - room * min(over_s / room_s, 1)
        speed = np.clip(1 / density, np.minimum(self.speed, 1), target.max_speed)
        return tuple(map(Segment, self.start_s.tolist(), self.end_s.tolist(), speed.tolist()))


def _avoided_speed(marks: Marks, target: Target) -> float:
    """The top speed, unless all else at normal speed would not fill the length."""
    avoided_s = total_s(marks.avoid)
    unfilled_s = target.length_s - total_s(marks.keep) - (marks.free_s - avoided_s)
    return min(target.max_speed, max(avoided_s / unfilled_s, 1)) if unfilled_s > 0 else target.max_speed
