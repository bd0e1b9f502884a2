"""What every style gives and every exporter takes: which source time plays at what speed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from textlapse.core.arrays import Floats
from textlapse.core.relevance import SURE, Answer, Relevance
from textlapse.core.spans import Span
from textlapse.core.transcript import Cue

SHORTEST_RESULT_S = 1e-4


@dataclass(frozen=True)
class Segment:
    """Source seconds from `start` up to `end`, played at `speed` times real time."""

    start: float
    end: float
    speed: float


@dataclass(frozen=True)
class Step:
    """One step of the text, and the spans of source seconds in which it was found."""

    text: str
    found: bool
    spans: tuple[Span, ...] = ()
    confidence: float | None = None
    """The probability that it is placed right. With None, it is simply found or not found."""
    candidates: tuple[Span, ...] = ()
    """Up to three places where it may be, the likeliest first. If it was found, that is the chosen one."""

    @property
    def unsure(self) -> bool:
        """It was found, but may well be in the wrong place."""
        return self.found and self.confidence is not None and self.confidence < SURE


@dataclass(frozen=True)
class Curve:
    """The relevance that a plan was made from, kept for people and reports to look at."""

    time_s: tuple[float, ...] = ()
    score: tuple[float, ...] = ()


@dataclass(frozen=True)
class Fingerprint:
    """A video as it was when the plan was made."""

    name: str
    digest: str
    """A hash of every byte."""
    duration_s: float


@dataclass(frozen=True)
class Plan:
    """Segments are in order and never overlap; a gap between two is a cut. Sources are one recording."""

    sources: tuple[Path, ...]
    segments: tuple[Segment, ...]
    steps: tuple[Step, ...] = ()
    steady: bool = False
    """Show exactly the planned frames, and stabilise them."""
    relevance: Curve = Curve()
    subtitles: tuple[Cue, ...] | None = None
    """In source seconds. With None, rendering takes whatever subtitles the sources have."""
    personal: bool = False
    """The steps are a person's interests, which a video names only if captions are asked for."""
    fingerprints: tuple[Fingerprint, ...] = field(default=(), compare=False)
    """One for each source. With none, rendering takes the sources as they are."""
    fits: bool = True
    """False if the text as a whole does not describe the recording."""

    def __post_init__(self) -> None:
        # As everywhere in the library, a file may be named by a string.
        object.__setattr__(self, "sources", tuple(map(Path, self.sources)))

    @classmethod
    def of(cls, sources: tuple[Path, ...], segments: tuple[Segment, ...], relevance: Relevance) -> "Plan":
        """A style's segments, with what the scorer found. Visits of a step that touch are one span."""
        spans: list[list[Span]] = [[] for _ in relevance.steps]
        for visit in relevance.step_visits:
            own, start_s = spans[visit.step], round(visit.start_s, 3)
            if own and own[-1][1] >= start_s:
                start_s = own.pop()[0]
            own.append((start_s, round(visit.end_s, 3)))
        steps = (Step(text, bool(own), tuple(own)) for text, own in zip(relevance.steps, spans, strict=True))
        if relevance.answers:
            steps = (_answered(*pair) for pair in zip(steps, relevance.answers, strict=True))
        time_s, score = (
            tuple(v.astype(float).round(3).tolist()) for v in (relevance.time_s, relevance.score)
        )
        return cls(sources, segments, tuple(steps), relevance=Curve(time_s, score), fits=bool(relevance.fits))

    @property
    def length_s(self) -> float:
        """How long the output lasts."""
        return float(self._table[3][-1])

    def source_time(self, output_s: ArrayLike) -> Floats:
        """The source time on screen at each output time."""
        start, _, speed, _ = self._table
        index = self._playing(output_s)
        return np.asarray(start[index] + (output_s - self._table[3][index]) * speed[index])

    def speed_at(self, output_s: ArrayLike) -> Floats:
        """The speed at each output time."""
        return np.asarray(self._table[2][self._playing(output_s)])

    def output_time(self, source_s: ArrayLike) -> Floats:
        """When each source time is reached in the output. A time that is cut maps to the cut."""
        start, end, speed, reached = self._table
        index = np.maximum(np.searchsorted(start, np.asarray(source_s), side="right") - 1, 0)
        played = np.clip(np.asarray(source_s), start[index], end[index]) - start[index]
        return np.asarray(reached[index] + played / speed[index])

    def _playing(self, output_s: ArrayLike) -> np.ndarray:
        # The nanosecond keeps a frame that falls on a cut, give or take rounding, after the cut.
        return np.asarray(np.searchsorted(self._table[3][1:-1] - 1e-9, np.asarray(output_s), side="right"))

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The segments' starts, ends and speeds, and the output time at each of their edges."""
        start, end, speed = np.array([(s.start, s.end, s.speed) for s in self.segments], dtype=float).T
        return start, end, speed, np.concatenate([[0.0], np.cumsum((end - start) / speed)])


def _answered(step: Step, answer: Answer) -> Step:
    candidates = tuple((round(float(start), 3), round(float(end), 3)) for start, end in answer.candidates)
    return replace(step, confidence=round(float(answer.confidence), 3), candidates=candidates)
