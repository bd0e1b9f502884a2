"""What the user keeps, drops and avoids, laid over any style.

The style sees a relevance with nothing in those stretches, and whatever it does there is replaced. It
is asked again, for a little more or less, until the whole is nearly of the length wanted.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from textlapse.core.plan import SHORTEST_RESULT_S, Segment
from textlapse.core.relevance import Relevance
from textlapse.core.spans import Span, total_s, union, without
from textlapse.pace.marks import Marks
from textlapse.pace.marks.cuts import FLASH_S, Excerpts
from textlapse.pace.marks.speeds import Speeds
from textlapse.pace.target import Target
from textlapse.pace.traits import Traits

Style = Callable[[Relevance, Target], tuple[Segment, ...]]

_MOST_ATTEMPTS = 6
_TOLERANCE_S = 0.01


def overlay(
    style: Style,
    traits: Traits,
    relevance: Relevance,
    target: Target,
    marks: Marks,
    words: Sequence[Span] = (),
) -> tuple[Segment, ...]:
    """The style's segments with the marks applied. `target` is from `marks.target`. No cut is in `words`."""
    if not (spans := union([*marks.keep, *marks.drop, *marks.avoid])):
        return style(relevance, target)
    duration_s = relevance.duration_s
    relevance = masked(relevance, spans)
    asked_s, least_s = target.length_s - total_s(marks.keep), SHORTEST_RESULT_S
    if not traits.cuts:
        asked_s += total_s([*marks.keep, *marks.drop]) / target.max_speed
        least_s = duration_s / target.max_speed

    attempts = []
    for _ in range(_MOST_ATTEMPTS):
        asked_s = min(max(asked_s, least_s), duration_s)
        segments = style(relevance, replace(target, length_s=asked_s))
        marked = (
            Excerpts.of(segments, marks, words) if traits.cuts else Speeds.of(segments, marks, target, traits)
        )
        attempts.append(marked)
        if abs(over_s := marked.length_s - target.length_s) < _TOLERANCE_S:
            break
        asked_s -= over_s * asked_s / max(marked.free_s, asked_s / 100)
    return min(attempts, key=lambda marked: abs(marked.length_s - target.length_s)).fitted(target)


def masked(relevance: Relevance, spans: Sequence[Span]) -> Relevance:
    """The relevance with no score and no visit in the spans."""
    score = relevance.score.copy()
    for span in spans:
        score[slice(*np.searchsorted(relevance.time_s, span))] = 0
    visits = [
        replace(visit, start_s=start_s, end_s=end_s, best_s=min(max(visit.best_s, start_s), end_s))
        for visit in relevance.visits
        for start_s, end_s in without([(visit.start_s, visit.end_s)], spans)
        if end_s - start_s >= min(FLASH_S, visit.end_s - visit.start_s)
    ]
    return replace(relevance, score=score, visits=tuple(visits))
