"""The closing summary: what was written, and where each step was found."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from textlapse.core.places import Places
from textlapse.core.plan import Plan
from textlapse.core.spans import Span, union
from textlapse.core.terminal import printable
from textlapse.core.times import format_spans, format_time
from textlapse.export.labels import result_spans

_TEXT_WIDTH = 76
_MOST_SPANS = 6


def summarise(plan: Plan, output: Path) -> str:
    """What the command prints when `output` has been written."""
    lines = [f"Wrote {output}: {_outcome(plan)}."]
    durations_s = [fingerprint.duration_s for fingerprint in plan.fingerprints]
    places = Places(plan.sources, durations_s) if len(plan.sources) == len(durations_s) > 1 else None
    lines += _in_files(_parts(plan), places)
    if plan.steps and not any(step.found for step in plan.steps):
        even = len(plan.segments) == 1 and plan.segments[0].speed > 1
        lines.append(f"Nothing in the video matches the text{', so it plays at an even speed' * even}.")

    found, missing = [], []
    for number, step in enumerate(plan.steps, start=1):
        text = " ".join(step.text.split())
        if len(text) > _TEXT_WIDTH:
            text = textwrap.wrap(text, _TEXT_WIDTH - 3)[0] + "..."
        title = f"{number:>3}. {text}"
        if step.found and step.spans:
            starts_s = [start_s for start_s, end_s in result_spans(plan, step) if start_s < end_s]
            place = f"at {format_time(min(starts_s))} in" if starts_s else "cut out of"
            found += [title, f"     {format_spans(step.spans, _MOST_SPANS)}; {place} the result"]
            found += _in_files(step.spans, places)
        elif not step.found:
            missing.append(title)
    for heading, rows in (("Found:", found), ("Not found:", missing)):
        lines += ["", heading, *rows] if rows else []
    return "\n".join(map(printable, lines))


def _in_files(spans: Sequence[Span], places: Places | None) -> list[str]:
    return (
        [f"       {format_spans([span])} is {places.of(span)}" for span in spans[:_MOST_SPANS]]
        if places
        else []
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
