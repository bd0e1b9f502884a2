"""The stretches that a plan plays without a cut, and the frames that belong to them.

Note: whose frame it is. A frame belongs to the time at which it was taken. So one that starts in a cut is not
shown, though it lasts a little past the cut, and nor is one whose second field falls in a cut. A picture
that stands still for long after a cut, as in a screen recording, also belongs to what follows the cut.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from textlapse.core.arrays import Floats, Ints
from textlapse.core.plan import Plan
from textlapse.video import Source
from textlapse.video.recording import edges_s

ROUNDING_S = 2e-6
_HELD_S = 1.0


@dataclass(frozen=True)
class Uncut:
    """The stretches between a plan's cuts, in source time."""

    start_s: Floats
    end_s: Floats

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """Join the segments that follow one another without a gap."""
        start_s, end_s = np.array([(segment.start, segment.end) for segment in plan.segments], float).T
        cut = start_s[1:] - end_s[:-1] > ROUNDING_S
        return cls(start_s[np.append(True, cut)], end_s[np.append(cut, True)])

    def holding(self, time_s: Floats) -> Ints:
        """The stretch that holds each of the plan's source times."""
        return np.asarray(np.maximum(np.searchsorted(self.start_s, time_s + ROUNDING_S) - 1, 0))

    def frames(self, taken_s: Floats, period_s: Floats) -> tuple[Ints, Ints]:
        """Each stretch's first and last frame, which are the wrong way round if it has none.

        `taken_s` is when each frame starts, and then when the last one ends. `period_s` is the time from
        frame to frame at the rate of each frame's file.
        """
        first = np.minimum(np.searchsorted(taken_s, self.start_s - ROUNDING_S), len(period_s))
        held = taken_s[first] - self.start_s >= _HELD_S
        complete_s = np.minimum(taken_s[:-1] + np.minimum(period_s / 2, _HELD_S), taken_s[1:])
        last = np.searchsorted(complete_s, self.end_s - ROUNDING_S) - 1
        return first - held, np.where(held, np.maximum(last, first - 1), last)


def played_files(plan: Plan, recording: Sequence[Source]) -> list[Source]:
    """Those of which anything is played. No output holds the name or the date of another."""
    uncut, edges = Uncut.of(plan), np.array(edges_s(recording))
    first = np.searchsorted(uncut.end_s, edges[:-1] + ROUNDING_S)
    played = first < np.searchsorted(uncut.start_s, edges[1:] - ROUNDING_S)
    return list(compress(recording, played)) or [recording[-1]]


def with_stand_ins(first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Give each stretch that has no frame of its own the last one before it that is shown, or else the next.

    If no stretch has one, there is nothing to show but the frame on screen at the start.
    """
    filled = first <= last
    if not filled.any():
        only = np.full_like(first, max(first[0] - 1, 0))
        return only, only
    stand_in = np.maximum.accumulate(np.where(filled, last, first[filled.argmax()]))
    return np.where(filled, first, stand_in), np.where(filled, last, stand_in)
