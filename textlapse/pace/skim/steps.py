"""The time that a skim reserves for a text's steps: a share each, which holds what is said at the step."""

import logging
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from textlapse.core.relevance import Relevance, Visit
from textlapse.core.spans import Span

log = logging.getLogger(__name__)

SHORTEST_S = 2.0
"""A shorter part is a flash."""
STEPS_SHARE = 0.8
"""Of the length, divided evenly among a text's steps. The rest goes to whatever scores best."""
REACH_S = 3.5
"""A line that is further than this from a step's best moment is about something else."""


def reserve(relevance: Relevance, length_s: float, lines: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    """A span around the best moment of each found step's surest visits, and the spoken lines that they hold.

    A span holds its visit's line whole, even past its share, while the length has room: surest steps first.
    """
    shares = list(_shares(relevance, length_s))
    least_s = [min(SHORTEST_S, width_s) for _, width_s in shares]
    spare_s = length_s - sum(least_s)
    held: list[Span | None] = []
    for number, (visit, _) in enumerate(shares):
        line = _line_at(visit, lines, relevance)
        more_s = max(line[1] - line[0] - least_s[number], 0) if line else 0
        held.append(line if more_s <= spare_s else None)
        if held[-1]:
            least_s[number] += more_s
            spare_s -= more_s
    wanted_s = [max(width_s - own_s, 0) for (_, width_s), own_s in zip(shares, least_s, strict=True)]
    granted_share = min(spare_s / sum(wanted_s), 1) if any(wanted_s) else 0

    spans = []
    for (visit, _), line, own_s, more_s in zip(shares, held, least_s, wanted_s, strict=True):
        width_s = own_s + granted_share * more_s
        start_s = max(min(visit.best_s - width_s / 2, visit.end_s - width_s), visit.start_s)
        low_s, high_s = line or (np.inf, 0)
        start_s = min(max(start_s, high_s - width_s), low_s, relevance.duration_s - width_s)
        spans.append((start_s, max(start_s + width_s, high_s)))
    return spans, sorted({line for line in held if line})


def _shares(relevance: Relevance, length_s: float) -> Iterator[tuple[Visit, float]]:
    """The visits to show, and for how long."""
    by_step = defaultdict(list)
    for visit in sorted(relevance.step_visits, key=lambda visit: -visit.confidence):
        by_step[visit.step].append(visit)
    steps = list(by_step.values())[: max(int(length_s / SHORTEST_S + 1e-6), 1)]
    if len(steps) < len(by_step):
        log.warning(
            "There is room for %d of the %d steps found. Each needs %d s of the --length.",
            *(len(steps), len(by_step), SHORTEST_S),
        )
    for visits in steps:
        share_s = STEPS_SHARE * length_s / len(steps)
        shown = visits[: max(int(share_s / (2 * SHORTEST_S)), 1)]
        for visit in shown:
            yield (
                visit,
                min(max(min(share_s / len(shown), visit.end_s - visit.start_s), SHORTEST_S), length_s),
            )


def _line_at(visit: Visit, lines: Sequence[Span], relevance: Relevance) -> Span | None:
    """The line that is said at a visit's best moment or, in a pause, the best-scoring one near it."""
    first = bisect_right(lines, max(visit.best_s - REACH_S, visit.start_s), key=lambda line: line[1])
    end = bisect_left(lines, min(visit.best_s + REACH_S, visit.end_s), key=lambda line: line[0])

    def rank(line: Span) -> tuple[bool, float, float]:
        apart_s = max(line[0] - visit.best_s, visit.best_s - line[1], 0)
        score = np.interp(np.linspace(*line, 5), relevance.time_s, relevance.score).mean()
        return line[0] < visit.best_s < line[1], round(float(score), 2), -apart_s

    return max(lines[first:end], key=rank, default=None)
