"""A path of kept frames into a plan of the exact length."""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.pace.profile import Grid, ramped
from textlapse.pace.target import Target


def fit_path(kept_s: Floats, duration_s: float, target: Target) -> tuple[Segment, ...]:
    """Scale all the path's speeds by one factor, between 1 and the top speed, and ease their changes.

    `kept_s` holds the rising times of the frames that follow the first.
    """
    grid = Grid(duration_s)
    times_s = np.concatenate([[0.0], kept_s[(kept_s > 0) & (kept_s < duration_s)], [duration_s]])
    density = np.diff(np.interp(grid.edges_s, times_s, np.arange(len(times_s)))) / grid.widths_s
    min_density = 1 / target.max_speed
    low, high = np.log(min_density / density.max()), np.log(1 / density.min())

    def scaled(slowdown: float) -> Floats:
        return ramped(np.clip(density * np.exp(low + slowdown * (high - low)), min_density, 1))

    return grid.segments(grid.fit(scaled, target.length_s), target.max_speed)
