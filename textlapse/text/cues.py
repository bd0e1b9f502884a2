"""Cleaning stored subtitles into a transcript: each line once, in order and without overlap."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from textlapse.core.terminal import TERMINAL_ESCAPE
from textlapse.core.transcript import Cue

# Marks that FFmpeg leaves in SubRip files which were converted from WebVTT, whisper.cpp's word for silence,
# and a terminal's codes.
_MARK = re.compile(
    rf"</?c(?:\.[\w.]+)?>|<\d\d:[\d:.,]+>|\[BLANK_AUDIO\]|{TERMINAL_ESCAPE}|[\x00-\x08\x0e-\x1f\x7f-\x9f]"
)
_MAX_GAP_S = 0.05
_TELEMETRY_DIGIT_SHARE = 0.25


def tidy(stored: Iterable[Cue]) -> list[Cue]:
    """The cues in order, without markup, overlap or the repeats of roll-up captions."""
    ordered = sorted((cue for cue in stored if cue.end > cue.start), key=lambda cue: cue.start)
    cues = [
        _merged(list(group))
        for _, group in groupby(_without_roll_up(ordered), lambda cue: round(cue.start, 2))
    ]
    return [Cue(cue.start, min(cue.end, after.start), cue.text) for cue, after in pairwise(cues)] + cues[-1:]


def is_telemetry(cues: Iterable[Cue]) -> bool:
    """Whether the cues are a camera's readings. Drones store exposure and position as subtitles."""
    signs = [sign for cue in cues for sign in cue.text if sign.isalnum()]
    return sum(map(str.isdigit, signs)) > _TELEMETRY_DIGIT_SHARE * len(signs)


def _without_roll_up(cues: Iterable[Cue]) -> list[Cue]:
    """In roll-up captions, a cue repeats the last lines of the one before, and adds one."""
    said: list[Cue] = []
    shown: list[str] = []
    shown_until_s = 0.0
    for cue in cues:
        lines = list(_lines(cue.text))
        repeats = (count for count in range(len(lines), 0, -1) if lines[:count] == shown[-count:])
        old = next(repeats, 0) if cue.start < shown_until_s + _MAX_GAP_S else 0
        if old < len(lines):
            said.append(Cue(cue.start, cue.end, "\n".join(lines[old:])))
        elif old:
            said[-1] = Cue(said[-1].start, max(said[-1].end, cue.end), said[-1].text)
        if lines:
            shown, shown_until_s = lines, cue.end
    return said


def _lines(text: str) -> Iterator[str]:
    return filter(None, (" ".join(line.split()) for line in _MARK.sub("", html.unescape(text)).splitlines()))


def _merged(cues: list[Cue]) -> Cue:
    return Cue(cues[0].start, max(cue.end for cue in cues), "\n".join(cue.text for cue in cues))
