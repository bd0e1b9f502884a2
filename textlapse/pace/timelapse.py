"""Everything is kept: highlights slow down and the rest speeds up (the timelapse of Yao et al., 2016).

The paper slows the highlights and speeds up the rest by one and the same factor. No such factor exists
unless the output is long and the highlights few, so otherwise each side gets a rate of its own.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance, Visit
from textlapse.job import Job
from textlapse.pace.profile import CELL_S, Grid, ramped
from textlapse.pace.target import Target
from textlapse.pace.traits import Traits

MOMENT_S = 5.0
"""Source seconds of one highlight, as in the paper."""
NARROWEST_S = 1.5
HIGHLIGHT_SHARE = 0.65
"""With two rates, the most of the output that goes to highlights."""
SLOWEST = 4
SMOOTH_FPS = 23.9
"""With two rates, slow motion shows at least this many different frames a second."""
SLIDE_SHOW_FPS = 14.9
"""The paper's rate may go down to this many."""
TRAITS = Traits(slowest=1 / SLOWEST)


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The style's entry point: `pace` at the lowest frame rate among the job's videos."""
    return pace(relevance, target, float(min(source.fps for source in job.recording)))


def pace(relevance: Relevance, target: Target, source_fps: float) -> tuple[Segment, ...]:
    """Segments of exactly the target's length. `source_fps` limits the slow motion."""
    duration_s = relevance.duration_s
    if not relevance.visits:
        return target.evenly(duration_s)
    grid = Grid(duration_s)
    # Every step that was found must be shown. Of highlights, only the best must.
    needed = len({visit.step for visit in relevance.visits}) if relevance.steps else 1
    density = _one_rate(_Moments(relevance.visits, MOMENT_S, grid), needed, target, source_fps)
    if density is None:
        share_s = HIGHLIGHT_SHARE * target.length_s / needed
        # A whole factor shows every frame for the same time.
        slow_factor = max(int(min(source_fps / SMOOTH_FPS, SLOWEST, share_s / NARROWEST_S / 2)), 1)
        width_s = float(np.clip(min(share_s, 2 * MOMENT_S) / slow_factor, NARROWEST_S, MOMENT_S))
        density = _two_rates(_Moments(relevance.visits, width_s, grid), needed, target, slow_factor)
    return grid.segments(density, target.max_speed)


class _Moments:
    """The visits in windows of `width_s`, ranked: every step's best window, then its next best, and so on."""

    def __init__(self, visits: Sequence[Visit], width_s: float, grid: Grid) -> None:
        self.grid = grid
        width, narrowest = round(width_s / CELL_S), round(NARROWEST_S / CELL_S)
        windows = []
        for visit in visits:
            start, end, best = (round(at_s / CELL_S) for at_s in (visit.start_s, visit.end_s, visit.best_s))
            start = max(min(start, best - narrowest // 2, len(grid) - narrowest), 0)
            end = max(end, start + narrowest)
            first = max(min(best - width // 2, end - width), start)
            for left in range(first - math.ceil((first - start) / width) * width, end, width):
                cells = slice(max(left, start), min(left + width, end))
                windows.append((abs(left - first), -visit.confidence, visit.group, cells))
        seen: Counter[int] = Counter()
        ranked = []
        for _, cost, step, cells in sorted(windows, key=lambda window: window[:2]):
            seen[step] += 1
            ranked.append((seen[step], cost, cells))
        self.count = len(ranked)
        self._rank = np.full(len(grid), self.count)
        for rank, (*_, cells) in enumerate(sorted(ranked, key=lambda window: window[:2])):
            np.minimum(self._rank[cells], rank, out=self._rank[cells])

    def source_s(self, count: int) -> float:
        return self.grid.length_s((self._rank < count).astype(float))

    def profile(self, count: int, inside: float, outside: float) -> Floats:
        """Output seconds for each source second, `inside` the best `count` windows and `outside` them."""
        return ramped(np.where(self._rank < count, inside, outside))


def _one_rate(moments: _Moments, needed: int, target: Target, source_fps: float) -> Floats | None:
    """The smaller root r of r * highlights + rest / r = length, with as many highlights as leave one."""
    grid = moments.grid

    def profile(count: int, slowdown: float) -> Floats:
        highlights_s = moments.source_s(count)
        # The output is shortest at this rate. Beyond it lies the larger root, which is extreme slow motion.
        turning_point = math.sqrt(max(grid.edges_s[-1] - highlights_s, 0) / highlights_s)
        most = max(min(turning_point, source_fps / SLIDE_SHOW_FPS, SLOWEST, target.max_speed), 1)
        rate = most + slowdown * (1 - most)
        return moments.profile(count, rate, 1 / rate)

    counts = range(needed, moments.count + 1)
    fitting = bisect_left(counts, True, key=lambda count: grid.length_s(profile(count, 0)) > target.length_s)
    return (
        grid.fit(lambda slowdown: profile(counts[fitting - 1], slowdown), target.length_s)
        if fitting
        else None
    )


def _two_rates(moments: _Moments, needed: int, target: Target, slow_factor: int) -> Floats:
    """Highlights `slow_factor` times slower than normal if there is room, and the rest to fit the length."""
    grid, min_density = moments.grid, 1 / target.max_speed

    def too_long(count: int) -> bool:
        return grid.length_s(moments.profile(count, slow_factor, min_density)) > target.length_s

    if too_long(needed):
        return grid.fit(
            lambda slowdown: moments.profile(
                needed, min_density + slowdown * (slow_factor - min_density), min_density
            ),
            target.length_s,
        )

    def too_many(count: int) -> bool:
        return slow_factor * moments.source_s(count) > HIGHLIGHT_SHARE * target.length_s or too_long(count)

    count = needed + bisect_left(range(needed + 1, moments.count + 1), True, key=too_many)
    return grid.fit(
        lambda slowdown: moments.profile(count, slow_factor, min_density + slowdown * (1 - min_density)),
        target.length_s,
    )
