"""What the report says of each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from textlapse.core.plan import Plan, Step
from textlapse.export.labels import doubt, label, result_spans, verdict
from textlapse.export.report.media import Thumbnail, make_thumbnails
from textlapse.video import Source

_THUMBNAILS_EACH = 3
# Past this, each step has one, and candidates have none.
_MOST_THUMBNAILS = 120
_OVERVIEW_THUMBNAILS = 12


@dataclass(frozen=True)
class Showing:
    """One span of a step, or one of its candidates."""

    source_s: tuple[float, float]
    result_s: tuple[float, float]

    @property
    def length_s(self) -> float:
        """In the result."""
        return self.result_s[1] - self.result_s[0]


@dataclass(frozen=True)
class Entry:
    """One step's row of the report."""

    number: int
    text: str
    verdict: str
    doubt: str
    """Empty unless the step is unsure."""
    showings: list[Showing]
    thumbnails: list[Thumbnail]
    candidates: list[tuple[Showing, Thumbnail | None]]
    """Where an unsure step may be, the chosen place first."""

    @property
    def played(self) -> list[Showing]:
        """The showings that the plan does not cut out."""
        return [showing for showing in self.showings if showing.length_s]


def describe_steps(plan: Plan, recording: Sequence[Source]) -> list[Entry]:
    """An entry for each step, with its thumbnails."""
    showings = [_showings(plan, step) for step in plan.steps]
    candidates = [_candidates(plan, step) for step in plan.steps]
    few = _THUMBNAILS_EACH * sum(map(bool, showings)) <= _MOST_THUMBNAILS
    times_s = [
        _spread([showing.result_s for showing in own], _THUMBNAILS_EACH if few else 1) for own in showings
    ]
    pictured = [candidate for own in candidates for candidate in own if few and candidate.length_s]
    middles_s = [sum(candidate.result_s) / 2 for candidate in pictured]
    thumbnails = iter(make_thumbnails(plan, recording, [*middles_s, *chain.from_iterable(times_s)]))
    pictures = dict(zip(pictured, islice(thumbnails, len(pictured)), strict=True))
    return [
        Entry(
            index + 1,
            label(step.text),
            verdict(step),
            doubt(step),
            showings[index],
            list(islice(thumbnails, len(times_s[index]))),
            [(candidate, pictures.get(candidate)) for candidate in candidates[index]],
        )
        for index, step in enumerate(plan.steps)
    ]


def overview(plan: Plan, recording: Sequence[Source]) -> list[Thumbnail]:
    """Frames from the whole result, for when there is no step to show."""
    return make_thumbnails(plan, recording, _spread([(0, plan.length_s)], _OVERVIEW_THUMBNAILS))


def _showings(plan: Plan, step: Step) -> list[Showing]:
    pairs = zip(step.spans, result_spans(plan, step), strict=False)
    return [Showing(source_s, result_s) for source_s, result_s in sorted(pairs)]


def _candidates(plan: Plan, step: Step) -> list[Showing]:
    spans = step.candidates if step.unsure else ()
    return [Showing(span, tuple(plan.output_time(span).tolist())) for span in spans]


def _spread(spans_s: Sequence[tuple[float, float]], count: int) -> list[float]:
    """The middles of `count` equal shares of the spans, if these have any length."""
    reached_s = np.cumsum([0.0, *(end_s - start_s for start_s, end_s in spans_s)])
    if not reached_s[-1]:
        return []
    into_s = (np.arange(count) + 0.5) / count * reached_s[-1]
    within = np.searchsorted(reached_s, into_s, side="right") - 1
    return [float(spans_s[n][0] + at_s - reached_s[n]) for n, at_s in zip(within, into_s, strict=True)]
