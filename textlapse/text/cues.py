"""Cleaning stored subtitles into a transcript: each line once, in order and without overlap."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from textlapse.core.terminal import TERMINAL_ESCAPE
from textlapse.core.transcript import Cue

# Marks that FFmpeg leaves in SubRip files which were converted from WebVTT, whisper.cpp's word for silence,
# and a terminal's codes.
_MARK = re.compile(
    rf"</?c(?:\.[\w.]+)?>|<\d\d:[\d:.,]+>|\[BLANK_AUDIO\]|{TERMINAL_ESCAPE}|[\x00-\x08\x0e-\x1f\x7f-\x9f]"
)
_MAX_GAP_S = 0.05
# What stays on screen for longer is a sign or a title.
_LONGEST_LINE_S = 15

_NUMERIC_SHARE = 0.25
# A device logs at least once a second, and keeps it up.
_LOG_PERIOD_S, _LOG_CUES = 1.1, 10
_COORDINATE = re.compile(
    r"""\d[.,]\d{4,} | \d{7,}  # Degrees to four places or more, with or without the point.
    | \d[°º]\ ?\d+(?:['\u2032\u2019]|[.,]\d)  # Degrees and minutes.
    | \d\.\d{3}\W{0,2}[NSEW]\b | \b[NSEW]\W{0,2}\d+(?:\.\d{3}|\ \d+\ \d)  # With a hemisphere.
    | (?i:(?<![a-z])(?:lat|lon|lng|long|latitude|longitude|longtitude)\ ?[:=])
    """,
    re.VERBOSE,
)
_CAMERA_FIELD = re.compile(r"(?i)(?<![a-z])(?:gps|lat|latitude|iso|shutter)(?![a-z])|\d:\d\d:\d\d")


def tidy(stored: Iterable[Cue]) -> list[Cue]:
    """The cues in order, without markup, overlap or the repeats of roll-up captions."""
    ordered = sorted((cue for cue in stored if cue.end > cue.start), key=lambda cue: cue.start)
    cues: list[Cue] = []
    for cue in _without_roll_up(ordered):
        if cues and _is_shown_with(cues[-1], cue):
            cues[-1] = Cue(cues[-1].start, max(cues[-1].end, cue.end), f"{cues[-1].text}\n{cue.text}")
        else:
            cues.append(cue)
    return [Cue(cue.start, min(cue.end, after.start), cue.text) for cue, after in pairwise(cues)] + cues[-1:]


def is_telemetry(cues: Sequence[Cue]) -> bool:
    """Whether the cues are a device's readings. Drones store exposure and position as subtitles.

    People's subtitles can be full of numbers too, or name a position, so it takes two signs.
    """
    characters = [character for cue in cues for character in cue.text if character.isalnum()]
    is_numeric = sum(map(str.isdigit, characters)) > _NUMERIC_SHARE * len(characters)
    quick = sum(after.start - cue.start <= _LOG_PERIOD_S for cue, after in pairwise(cues))
    is_log = len(cues) >= _LOG_CUES and quick > len(cues) / 2
    if positions := sum(len(_COORDINATE.findall(cue.text)) > 1 for cue in cues):
        return is_numeric or is_log or positions >= len(cues) / 2
    return is_numeric and (is_log or any(_CAMERA_FIELD.search(cue.text) for cue in cues))


def _without_roll_up(cues: Iterable[Cue]) -> list[Cue]:
    """In roll-up captions, a cue repeats the last lines of the one before, and adds one."""
    kept: list[Cue] = []
    shown: list[str] = []
    shown_until_s = 0.0
    for cue in cues:
        lines = list(_lines(cue.text))
        repeats = (count for count in range(len(lines), 0, -1) if lines[:count] == shown[-count:])
        old = next(repeats, 0) if cue.start < shown_until_s + _MAX_GAP_S else 0
        if old < len(lines):
            kept.append(Cue(cue.start, cue.end, "\n".join(lines[old:])))
        elif old:
            kept[-1] = Cue(kept[-1].start, max(kept[-1].end, cue.end), kept[-1].text)
        if lines:
            shown, shown_until_s = lines, cue.end
    return kept


def _lines(text: str) -> Iterator[str]:
    return filter(None, (" ".join(line.split()) for line in _MARK.sub("", html.unescape(text)).splitlines()))


def _is_shown_with(line: Cue, later: Cue) -> bool:
    """A line that outlasts an interjection is still being said, so it must not be cut short at it."""
    interjects = later.end < line.end <= line.start + _LONGEST_LINE_S
    return interjects or round(later.start, 2) == round(line.start, 2)
