"""A plan's steps as the chapters of its video."""

from textlapse.export.labels import appearances
from textlapse.plans import Plan
from textlapse.video import Chapter

# MP4's chapter list gives a title one byte for its length.
_TITLE_BYTES = 255


def chapters(plan: Plan, length_s: float) -> list[Chapter]:
    """A chapter wherever a found step takes over. They cover the whole output, as MP4 requires."""
    visits = sorted(
        (round(at_s, 3), number) for at_s, _, number in appearances(plan) if at_s < length_s - 0.001
    )
    openings: list[tuple[float, int]] = []
    for start_s, number in visits:
        if not openings:
            openings.append((0.0, number))
        elif start_s > openings[-1][0]:
            openings.append((start_s, number))
    ends_s = [*(start_s for start_s, _ in openings[1:]), length_s]
    return [
        Chapter(_title(plan.steps[number].text), start_s, end_s)
        for (start_s, number), end_s in zip(openings, ends_s, strict=False)
    ]


def _title(text: str) -> str:
    line = " ".join(text.replace("\0", " ").split()).encode(errors="replace")
    if len(line) <= _TITLE_BYTES:
        return line.decode()
    return line[: _TITLE_BYTES - 3].decode(errors="ignore") + "…"
