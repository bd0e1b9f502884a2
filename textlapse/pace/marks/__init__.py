"""The stretches that `--keep`, `--drop` and `--avoid` ask for, checked against the recording."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from textlapse.core.spans import Span, total_s, union, without
from textlapse.core.times import format_time, parse_time
from textlapse.errors import InputError
from textlapse.pace.target import Target

Stretches = str | Span | Iterable[str | Span]

_DASH = re.compile("[-\N{EN DASH}\N{EM DASH}]")


@dataclass(frozen=True)
class Marks:
    """The spans to play at normal speed, to leave out, and to hurry past."""

    duration_s: float
    keep: Sequence[Span]
    drop: Sequence[Span]
    avoid: Sequence[Span] = ()
    """No two of these three overlap."""

    @classmethod
    def read(cls, duration_s: float, keep: Stretches, drop: Stretches) -> "Marks":
        """Parse `--keep` and `--drop`, and refuse any overlap between them."""
        marks = cls(duration_s, _spans(keep, "--keep", duration_s), _spans(drop, "--drop", duration_s))
        if both := without(marks.keep, without(marks.keep, marks.drop)):
            start, end = map(format_time, both[0])
            raise InputError(f"{start}-{end} is in both --keep and --drop. Take it out of one.")
        return marks

    @property
    def free_s(self) -> float:
        """Source seconds that are neither kept nor dropped."""
        return self.duration_s - total_s([*self.keep, *self.drop])

    def target(self, length_s: float | None, speed: float | None, max_speed: float | None) -> Target:
        """The whole length, with a top speed that suits what the marks leave."""
        if not self.keep and not self.drop:
            return Target.resolve(self.duration_s, length_s=length_s, speed=speed, max_speed=max_speed)
        length_s = Target.resolve(self.duration_s, length_s=length_s, speed=speed).length_s
        kept_s = total_s(self.keep)
        if length_s > kept_s + self.free_s + 0.001 or not kept_s + self.free_s:
            raise InputError(
                f"--drop leaves {format_time(kept_s + self.free_s)}, less than the {format_time(length_s)} "
                "asked for. Drop less, or ask for a shorter result."
            )
        if length_s < kept_s + min(self.free_s, 0.1) - 0.001:
            raise InputError(
                f"--keep takes {format_time(kept_s)} of the {format_time(length_s)} asked for, which leaves "
                "no time for the rest. Keep less, or ask for a longer result."
            )
        if self.free_s < 0.002:
            return Target(length_s, max(self.duration_s / length_s, 1))
        rest = Target.resolve(self.free_s, length_s=length_s - kept_s, max_speed=max_speed)
        return Target(length_s, rest.max_speed)

    def avoiding(self, spans: Iterable[Span]) -> "Marks":
        """These marks with `spans` to avoid, except where they are kept or dropped."""
        return replace(self, avoid=without(spans, [*self.keep, *self.drop]))


def _spans(stretches: Stretches, option: str, duration_s: float) -> list[Span]:
    given: list[Any] = [stretches] if isinstance(stretches, str) else list(stretches)
    spans = []
    for stretch in [given] if given and isinstance(given[0], Real) else given:
        start_s, end_s = _ends_s(stretch, option)
        if not 0 <= start_s < end_s:
            raise InputError(f"{option} {stretch} does not run forward. Write it like 12:30-13:10.")
        if start_s >= duration_s:
            raise InputError(f"{option} {stretch} starts after the video ends, at {format_time(duration_s)}.")
        spans.append((start_s, min(end_s, duration_s)))
    return union(spans)


def _ends_s(stretch: Any, option: str) -> Span:
    ends = _DASH.split(stretch) if isinstance(stretch, str) else list(stretch)
    if len(ends) != 2 or ends == ["", ""]:
        raise InputError(f"{option} needs a start and an end, like 12:30-13:10, not {stretch!r}.")
    return _time_s(ends[0], 0.0), _time_s(ends[1], math.inf)


def _time_s(given: float | str | None, if_blank: float) -> float:
    if isinstance(given, str):
        return parse_time(given) if given.strip() else if_blank
    return if_blank if given is None else float(given)
