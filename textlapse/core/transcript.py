"""What is said in a recording, whether it was read from subtitles or heard."""

from collections.abc import Iterable
from dataclasses import dataclass

from textlapse.core import language


@dataclass(frozen=True)
class Cue:
    """Words, and the seconds from `start` up to `end` in which they are said or shown."""

    start: float
    end: float
    text: str


def within(cues: Iterable[Cue], duration_s: float, start_s: float) -> list[Cue]:
    """One file's cues, kept inside its duration, on a recording in which it starts at `start_s`."""
    clipped = ((max(cue.start, 0), min(cue.end, duration_s), cue.text) for cue in cues)
    placed = (Cue(round(start_s + low, 3), round(start_s + high, 3), text) for low, high, text in clipped)
    return [cue for cue in placed if cue.end > cue.start]


@dataclass(frozen=True)
class Transcript:
    """Both lists are in order and without overlap."""

    lines: tuple[Cue, ...] = ()
    """Each is about as long as a subtitle."""
    words: tuple[Cue, ...] = ()
    """Known only for speech that was heard."""

    @property
    def unbroken(self) -> list[tuple[float, float]]:
        """The stretches inside which a cut could split a word."""
        return [(cue.start, cue.end) for cue in self.words or self.lines]


def other_language(cues: Iterable[Cue]) -> str | None:
    """The name of the cues' language, if it is clearly not English."""
    return language.other_than_english(" ".join(cue.text for cue in cues))
