"""Speed profiles: output seconds per source second (a density) over a grid of short cells.

Density is 1 / speed, so the output's length is its integral. A style gives its profile as a function of one
parameter, `slowdown`, from 0 to 1. `Grid.fit` bisects on that to meet the target length exactly.
"""

from collections.abc import Callable

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment

CELL_S = 0.25
RAMP_RATIO = 1.7
"""The most that speed changes from one cell to the next."""


class Grid:
    """The recording in cells of CELL_S seconds."""

    def __init__(self, duration_s: float) -> None:
        # A sliver at the end joins the last whole cell.
        self.edges_s = np.append(np.arange(max(1, round(duration_s / CELL_S))) * CELL_S, duration_s)
        self.widths_s = np.diff(self.edges_s)

    def __len__(self) -> int:
        return len(self.widths_s)

    def length_s(self, density: Floats) -> float:
        """How long the output of this profile lasts."""
        return float(np.sum(density * self.widths_s))

    def fit(self, profile: Callable[[float], Floats], length_s: float) -> Floats:
        """The profile that lasts `length_s`. The length of `profile(slowdown)` must be non-decreasing."""
        low, high = 0.0, 1.0
        short, long = profile(low), profile(high)
        for _ in range(24):
            middle = (low + high) / 2
            density = profile(middle)
            if self.length_s(density) < length_s:
                low, short = middle, density
            else:
                high, long = middle, density
        # The length may jump. A blend of the two profiles keeps their bounds and ramps, and is exact.
        gap_s = self.length_s(long) - self.length_s(short)
        blend = np.clip((length_s - self.length_s(short)) / gap_s, 0, 1) if gap_s > 0 else 0.0
        return np.asarray(short + blend * (long - short))

    def segments(self, density: Floats, max_speed: float) -> tuple[Segment, ...]:
        """One segment per run of cells at the same speed."""
        starts = np.flatnonzero(np.abs(np.diff(np.log(density), prepend=np.inf)) > 1e-8)
        edges_s = np.append(self.edges_s[starts], self.edges_s[-1]).tolist()
        # Eight digits keep the length of a day's output within a millisecond or so.
        speeds = [min(float(f"{1 / value:.8g}"), max_speed) for value in density[starts]]
        return tuple(map(Segment, edges_s, edges_s[1:], speeds))


def ramped(density: Floats) -> Floats:
    """Slow the cells around every slow stretch, so that speed changes by at most RAMP_RATIO a cell.

    A ramp is then gentle at low speed, where the eye follows it, and over quickly at high speed.
    """
    log_density = np.log(density)
    slope = np.arange(len(log_density)) * np.log(RAMP_RATIO)
    after = np.maximum.accumulate(log_density + slope) - slope
    before = np.maximum.accumulate((log_density - slope)[::-1])[::-1] + slope
    return np.asarray(np.exp(np.maximum(after, before)))
