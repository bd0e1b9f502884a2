"""The choice of audio tracks, as people type it."""

import re
from typing import Literal

from textlapse.errors import InputError


def parse_tracks(text: str) -> int | tuple[int, ...] | Literal["all"]:
    """From `2`, `1,2` or `all`."""
    if text.strip().lower() == "all":
        return "all"
    if not re.fullmatch(r"\s*\d{1,9}\s*(,\s*\d{1,9}\s*)*", text):
        raise InputError(f"Cannot read {text!r} as audio tracks. Write --audio-track like 2, 1,2 or all.")
    numbers = tuple(map(int, text.split(",")))
    return numbers if len(numbers) > 1 else numbers[0]
