"""The default style: play at top speed, and slow for a moment that can be followed at every step.

The time left over after playing everything at top speed is spent in three rounds, each starting only
when the one before is complete:

1. The best moment of every step, up to MOMENT_S at a speed that can be followed.
2. Longer moments, at normal speed, and a slower pace for the rest of each step.
3. With every step wholly at normal speed, a slower pace for everything else.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance, Visit
from textlapse.job import Job
from textlapse.pace.profile import CELL_S, Grid, ramped
from textlapse.pace.target import Target

MOMENT_S = 2.1
"""Output seconds for a step's best moment: two whole seconds, however the frames fall."""
HIGHLIGHT_S = 5.0
"""With no text, the output has one highlight for about this many seconds."""
FOLLOW_SPEED = 1.9
RETURN_S = 0.7
"""What a step's other visits get in the first round."""
NARROWEST_S = 2.5
"""Source seconds. With little time to spend, a moment plays faster instead of becoming a stutter."""
MARGIN_S = 1.0
"""A moment keeps this far from the edges of its visit, which are only known to a sample or so."""
REST_SHARE = 0.3
"""In the second round, the time given to the rest of a step for each second added to its moment."""
BLUR_SPEEDS = (16, 60)
"""The rest of a step never plays between these speeds. There it is no easier to follow than at the higher
one, where keyframes are enough, yet most of its frames would have to be decoded."""
CONFIDENCE_POWER = 1.5
SPAN_POWER = 0.35
"""A visit's weight, its share of the spare time, grows with its confidence and length to these powers."""


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The style's entry point: `pace`, which needs nothing of the job."""
    return pace(relevance, target)


def pace(relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """Segments of exactly the target's length, slowest at each step's best moment."""
    duration_s = relevance.duration_s
    if not relevance.visits:
        return target.evenly(duration_s)
    grid = Grid(duration_s)
    visits = _Visits(relevance.visits if relevance.steps else _best_highlights(relevance, target), grid)
    min_density = 1 / target.max_speed
    first_s, weight = visits.first_round_s, visits.weight

    def first(slowdown: float) -> Floats:
        moment_s = first_s * np.minimum(1, slowdown * weight / weight.min())
        return visits.profile(moment_s, np.zeros_like(moment_s), min_density)

    def second(slowdown: float) -> Floats:
        # Cubed, to search as finely among seconds as among hours.
        share_s = slowdown**3 * weight * np.max(visits.span_s / weight)
        return visits.profile(np.maximum(first_s, share_s), REST_SHARE * share_s, min_density)

    def third(slowdown: float) -> Floats:
        return visits.profile(visits.span_s, visits.span_s, min_density + slowdown * (1 - min_density))

    last_round = next((r for r in (first, second) if grid.length_s(r(1)) >= target.length_s), third)
    return grid.segments(grid.fit(last_round, target.length_s), target.max_speed)


def _best_highlights(relevance: Relevance, target: Target) -> list[Visit]:
    """Unlike steps, highlights may be left out, and a few that can be followed beat many that flash by."""
    best = sorted(relevance.visits, key=lambda visit: -visit.confidence)
    return best[: max(int(target.length_s / HIGHLIGHT_S), 1)]


class _Visits:
    """The visits laid on the grid, each with a weight by which the spare time is shared out."""

    def __init__(self, visits: Sequence[Visit], grid: Grid) -> None:
        self._cells = len(grid)
        start, end, self._best = np.array([(v.start_s, v.end_s, v.best_s) for v in visits]).T / CELL_S
        # A brief sighting is widened, so that it too can fill a moment.
        count = np.minimum(np.maximum(np.round(end - start), np.ceil(NARROWEST_S / CELL_S)), self._cells)
        self._start = np.clip(np.round((start + end - count) / 2), 0, self._cells - count).astype(int)
        self._end = self._start + count.astype(int)
        self.span_s = count * CELL_S

        best = {v.group: v for v in sorted(visits, key=lambda v: (v.primary, v.confidence))}
        self.first_round_s = np.array([MOMENT_S if best[v.group] is v else RETURN_S for v in visits])
        # A step that keeps coming back gets more than the others, but not so much that it crowds them out.
        visit_count = Counter(v.group for v in visits)
        weight = [max(v.confidence, 0.05) ** CONFIDENCE_POWER / visit_count[v.group] ** 0.5 for v in visits]
        self.weight = np.array(weight) * self.span_s**SPAN_POWER

    def profile(self, moment_s: Floats, rest_s: Floats, background: float) -> Floats:
        """Give each visit `moment_s` of output for its best moment and `rest_s` more over its whole span."""
        width_s = np.maximum(np.clip(moment_s * FOLLOW_SPEED, NARROWEST_S, 4.0), moment_s)
        width = np.minimum(np.floor(width_s / CELL_S + 1e-6).astype(int), self._end - self._start)
        margin = np.minimum((self._end - self._start - width) // 2, round(MARGIN_S / CELL_S))
        left = np.round(self._best - width / 2).astype(int)
        left = np.clip(left, self._start + margin, self._end - width - margin)
        in_moment = np.clip(moment_s / (width * CELL_S), background, 1.0)
        in_rest = np.minimum(background + rest_s / self.span_s, in_moment)
        blurred = in_rest < 1 / BLUR_SPEEDS[0]
        in_rest[blurred] = np.minimum(in_rest[blurred], 1 / BLUR_SPEEDS[1])

        density = np.full(self._cells, background)
        for starts, ends, levels in ((self._start, self._end, in_rest), (left, left + width, in_moment)):
            for start, end, level in zip(starts.tolist(), ends.tolist(), levels.tolist(), strict=True):
                np.maximum(density[start:end], level, out=density[start:end])
        return ramped(density)
