"""What the user keeps, drops and avoids, laid over any style.

The style sees a relevance with nothing in those stretches, and whatever it does there is replaced. It
is asked again, for a little more or less, until the whole is nearly of the length wanted.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from textlapse.core.plan import SHORTEST_RESULT_S, Segment
from textlapse.core.relevance import Answer, Relevance, Visit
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
    """The relevance with no score, no visit and no candidate in the spans."""
    score = relevance.score.copy()
    for span in spans:
        score[slice(*np.searchsorted(relevance.time_s, span))] = 0
    visits = [
        replace(visit, start_s=start_s, end_s=end_s, best_s=min(max(visit.best_s, start_s), end_s))
        for visit in relevance.visits
        for start_s, end_s in without([(visit.start_s, visit.end_s)], spans)
        if end_s - start_s >= min(FLASH_S, visit.end_s - visit.start_s)
    ]
    left: dict[int, list[Visit]] = defaultdict(list)
    for visit in visits:
        left[visit.group].append(visit)
    answers = (_masked_answer(answer, left[step], spans) for step, answer in enumerate(relevance.answers))
    return replace(relevance, score=score, visits=tuple(visits), answers=tuple(answers))


def _masked_answer(answer: Answer, visits: Sequence[Visit], spans: Sequence[Span]) -> Answer:
    """`visits` are what is left of the step's. If its chosen place is gone, the best of them stands in."""
    narrowed = [_narrowed(candidate, spans) for candidate in answer.candidates]
    candidates = [candidate for candidate in narrowed if candidate]
    if not visits:
        return Answer(0.0, tuple(candidates))
    chosen = narrowed[0] if narrowed else None
    if chosen and without([chosen], [(visit.start_s, visit.end_s) for visit in visits]) != [chosen]:
        return Answer(answer.confidence, tuple(candidates))
    best = max(visits, key=lambda visit: (visit.primary, visit.confidence))
    place = best.start_s, best.end_s
    others = [candidate for candidate in candidates if without([candidate], [place]) == [candidate]]
    # The step's confidence was in another place, so this one can only be as sure as its own visit too.
    return Answer(answer.confidence * best.confidence, (place, *others)[: len(answer.candidates)])


def _narrowed(candidate: Span, spans: Sequence[Span]) -> Span | None:
    """As much as is outside the spans and has the same middle, which is the candidate's moment."""
    middle_s = sum(candidate) / 2
    for start_s, end_s in without([candidate], spans):
        if (start_s, end_s) == candidate:
            return candidate
        if (reach_s := min(middle_s - start_s, end_s - middle_s)) > 0:
            return middle_s - reach_s, middle_s + reach_s
    return None
