"""The closing summary: what was written, where each step was found, and how sure that is."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from textlapse.core.places import Places
from textlapse.core.plan import Plan, Step
from textlapse.core.spans import Span, union
from textlapse.core.terminal import listed, printable
from textlapse.core.times import format_spans, format_time
from textlapse.export.labels import MISFIT, doubt, result_spans, verdict

_WIDTH = 88
_MOST_SPANS = 6
_MOST_STEPS = 40
# Of a text with more steps than that, only so many are shown, and so many more named by number.
_FIRST_STEPS = 5
_MOST_NUMBERS = 10


def summarise(plan: Plan, output: Path) -> str:
    """What the command prints when `output` has been written."""
    lines = [MISFIT] if plan.steps and not plan.fits else []
    lines.append(f"Wrote {output}: {_outcome(plan)}.")
    durations_s = [fingerprint.duration_s for fingerprint in plan.fingerprints]
    places = Places(plan.sources, durations_s) if len(plan.sources) == len(durations_s) > 1 else None
    lines += _in_files(_parts(plan), places)
    if plan.steps:
        lines += ["", _tally(plan), *_steps(plan, places)]
    return "\n".join(map(printable, lines))


def _tally(plan: Plan) -> str:
    found, unsure = sum(step.found for step in plan.steps), sum(step.unsure for step in plan.steps)
    if not found:
        even = len(plan.segments) == 1 and plan.segments[0].speed > 1
        if even:
            return "Nothing in the video matches the text, so it plays at an even speed."
        return "Nothing in the result matches the text."
    doubts = f" ({unsure:,} unsure)" if unsure else ""
    return f"Steps found: {found:,} of {len(plan.steps):,}{doubts}"


def _steps(plan: Plan, places: Places | None) -> list[str]:
    """The steps in the text's order, with their verdicts in a column before them."""
    shown = plan.steps if len(plan.steps) <= _MOST_STEPS else plan.steps[:_FIRST_STEPS]
    verdict_width, number_width = max(len(verdict(step)) for step in shown), len(str(len(shown)))
    lines = []
    for number, step in enumerate(shown, start=1):
        lead = f"  {verdict(step):<{verdict_width}}  {number:>{number_width}}. "
        lines.append(lead + _shortened(step.text, _WIDTH - len(lead)))
        lines += [" " * len(lead) + line for line in _whereabouts(plan, step, places)]
    if rest := list(enumerate(plan.steps, start=1))[len(shown) :]:
        lines.append(f"And {len(rest):,} more, which a report or a plan lists in full.")
        for kind in ("Unsure", "Not found"):
            if numbers := [number for number, step in rest if verdict(step) == kind]:
                lines.append(f"  {kind}: {listed(numbers, _MOST_NUMBERS)}")
    return lines


def _shortened(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else textwrap.wrap(text, width - 3)[0] + "..."


def _whereabouts(plan: Plan, step: Step, places: Places | None) -> list[str]:
    if not (step.found and step.spans):
        return []
    starts_s = [start_s for start_s, end_s in result_spans(plan, step) if start_s < end_s]
    place = f"at {format_time(min(starts_s))} in" if starts_s else "cut out of"
    lines = [f"{format_spans(step.spans, _MOST_SPANS)}; {place} the result", *_in_files(step.spans, places)]
    if step.unsure:
        times = [format_spans([span]) for span in step.candidates[:_MOST_SPANS]]
        chosen = f" at {times[0]}" if times else ""
        others = f"; else {' or '.join(times[1:])}" if times[1:] else ""
        lines += [doubt(step) + chosen + others, *_in_files(step.candidates, places)]
    return lines


def _in_files(spans: Sequence[Span], places: Places | None) -> list[str]:
    return (
        [f"  {format_spans([span])} is {places.of(span)}" for span in spans[:_MOST_SPANS]] if places else []
    )


def _parts(plan: Plan) -> list[Span]:
    return union((segment.start, segment.end) for segment in plan.segments)


def _outcome(plan: Plan) -> str:
    parts = _parts(plan)
    is_excerpt = all(segment.speed == 1 for segment in plan.segments)
    if len(parts) > 1 or parts[0][0] > 0 or is_excerpt:
        return f"{format_time(plan.length_s)} from {format_spans(parts, _MOST_SPANS)}"
    source_s = parts[0][1]
    return (
        f"{format_time(source_s)} into {format_time(plan.length_s)} ({round(source_s / plan.length_s, 1):g}x)"
    )
