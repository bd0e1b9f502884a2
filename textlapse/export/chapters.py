"""A plan's steps as the chapters of its video."""

from textlapse.core.plan import Plan
from textlapse.export.labels import appearances, label
from textlapse.video import Chapter

# MP4's chapter list gives a title one byte for its length.
_TITLE_BYTES = 255
_OPENING = "Start"
# A first step that comes sooner than this has its chapter from the start.
_SHORTEST_OPENING_S = 1.0


def chapters(plan: Plan, length_s: float) -> list[Chapter]:
    """A chapter wherever a found step takes over, and one for what comes before: MP4 allows no gaps."""
    visits = sorted(
        (round(at_s, 3), number) for at_s, _, number in appearances(plan) if at_s < length_s - 0.001
    )
    openings: list[tuple[float, str]] = []
    for start_s, number in visits:
        title = _title(plan.steps[number].text)
        if not openings:
            openings.append((0.0, title if start_s < _SHORTEST_OPENING_S else _OPENING))
            if start_s >= _SHORTEST_OPENING_S:
                openings.append((start_s, title))
        elif start_s > openings[-1][0]:
            openings.append((start_s, title))
    ends_s = [*(start_s for start_s, _ in openings[1:]), length_s]
    return [Chapter(title, at_s, end_s) for (at_s, title), end_s in zip(openings, ends_s, strict=False)]


def _title(text: str) -> str:
    line = label(text).encode()
    if len(line) <= _TITLE_BYTES:
        return line.decode()
    return line[: _TITLE_BYTES - 3].decode(errors="ignore") + "…"
