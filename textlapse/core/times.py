"""Times as people type and read them."""

import re
from collections.abc import Sequence

from textlapse.core.terminal import listed
from textlapse.errors import InputError

_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_WITH_UNITS = re.compile(rf"(?:{_NUMBER}\s*h)?\s*(?:{_NUMBER}\s*m(?:in)?)?\s*(?:{_NUMBER}\s*(?:s|sec)?)?")
_WITH_COLONS = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]\d(?:\.\d+)?)")


def parse_time(text: str) -> float:
    """Seconds from `90`, `90s`, `2m`, `1m30s`, `1:30` or `1:02:03.5`."""
    typed = text.strip().lower()
    # In "1h30", as in "1m30", the bare number is of the next unit down.
    typed = re.sub(rf"h\s*{_NUMBER}$", r"h\1m", typed)
    parts = _WITH_COLONS.fullmatch(typed) or _WITH_UNITS.fullmatch(typed)
    if not typed or parts is None:
        raise InputError(f"Cannot read {text!r} as a time. Write it like 90, 90s, 2m or 1:30.")
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return 3600 * hours + 60 * minutes + seconds


def format_time(time_s: float) -> str:
    """`1:30`, `0:02.5` or `1:02:03`, to a tenth of a second."""
    minutes, tenths = divmod(round(time_s * 10), 600)
    hours, minutes = divmod(minutes, 60)
    lead = f"{hours}:{minutes:02}" if hours else f"{minutes}"
    return f"{lead}:{tenths / 10:04.1f}".removesuffix(".0")


def format_spans(spans: Sequence[tuple[float, float]], most: int = 6) -> str:
    """`0:03-0:08, 1:00-1:30 and 4 more`."""
    return listed([f"{format_time(start)}-{format_time(end)}" for start, end in spans], most)
