"""Users' text and a plan's steps, as a video, a page or a timeline shows them."""

import re

from textlapse.core.plan import Plan, Step
from textlapse.core.relevance import SURE

MISFIT = "The text does not fit the video. Check that they belong together."

# These steer a terminal, or turn round the text that follows. Joiners and marks of direction are spelling.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u206f\ufff9-\ufffb]")
# XML has no way to write these, and surrogates, which stand for a file name's stray bytes, have no UTF-8.
_UNWRITABLE = re.compile(r"[\ud800-\udfff\ufffe\uffff]")


def label(text: str) -> str:
    """One line without control characters, which any document can hold once its writer has escaped it."""
    words = (_CONTROLS.sub("", word) for word in _UNWRITABLE.sub("\ufffd", text).split())
    return " ".join(filter(None, words))


def verdict(step: Step) -> str:
    """`Sure`, `Unsure` or `Not found`. A step that has no confidence is just `Found`."""
    if not step.found:
        return "Not found"
    return "Found" if step.confidence is None else "Unsure" if step.unsure else "Sure"


def doubt(step: Step) -> str:
    """For an unsure step, `55% likely`: never rounded up to a figure that would be sure. Else nothing."""
    return f"{min(step.confidence or 0, SURE - 0.01):.0%} likely" if step.unsure else ""


def result_spans(plan: Plan, step: Step) -> list[tuple[float, float]]:
    """When each of a found step's spans plays in the result. One that is cut out has no length."""
    return [(float(a), float(b)) for a, b in map(plan.output_time, step.spans)] if step.found else []


def appearances(plan: Plan) -> list[tuple[float, float, int]]:
    """The start and end in the result of each span that is played, with its step's index, in order."""
    spans = ((*span, number) for number, step in enumerate(plan.steps) for span in result_spans(plan, step))
    return sorted(span for span in spans if span[0] < span[1])
