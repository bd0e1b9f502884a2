"""The user's marks over a style that cuts. Everything stays at normal speed, so only cuts can move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from textlapse.core.plan import Segment
from textlapse.core.spans import Span, total_s, union, without
from textlapse.pace.marks import Marks
from textlapse.pace.skim.pauses import between_words
from textlapse.pace.target import Target

FLASH_S = 1.0
"""What a mark leaves of a part or a visit is of no use if it is shorter than this."""
_ROUNDING_S = 1e-6


@dataclass(frozen=True)
class Excerpts:
    """A cutting style's parts with the marks applied, before the length is corrected."""

    marks: Marks
    words: Sequence[Span]
    parts: list[Span]
    """The style's own, outside every mark."""

    @classmethod
    def of(cls, segments: Sequence[Segment], marks: Marks, words: Sequence[Span]) -> Self:
        """The segments without the marked spans, and without the slivers that this leaves."""
        whole = [(segment.start, min(segment.end, marks.duration_s)) for segment in segments]
        parts = without(whole, [*marks.keep, *marks.drop, *marks.avoid])
        unmarked, kept = set(whole), _Edges(marks.keep)
        useful = [p for p in parts if _width_s(p) >= FLASH_S or p in unmarked or any(kept.touch(p))]
        return cls(marks, words, useful)

    @property
    def free_s(self) -> float:
        return total_s(self.parts)

    @property
    def length_s(self) -> float:
        return self.free_s + total_s(self.marks.keep)

    def fitted(self, target: Target) -> tuple[Segment, ...]:
        """Trim or extend the parts to the target's length, and move the cuts out of words."""
        marks = self.marks
        shown = union([*marks.keep, *_shortened(self.parts, self.length_s - target.length_s, marks.keep)])
        # What is avoided is shown only if there is nothing else.
        for excluded in ([*marks.drop, *marks.avoid], marks.drop):
            shown = _lengthened(shown, without(_gaps(shown, marks.duration_s), excluded), target.length_s)
        shown = [part for part in shown if _width_s(part) > _ROUNDING_S]
        fixed_s = [*marks.keep, *marks.drop]
        shown = between_words(shown, self.words, marks.duration_s, FLASH_S, fixed_s, marks.avoid)
        return tuple(Segment(*part, 1.0) for part in shown)


def _shortened(parts: Sequence[Span], over_s: float, keep: Sequence[Span]) -> list[Span]:
    """Trim the longest part. While that would leave a flash, the shortest goes, though it may be too much."""
    parts = sorted(parts, key=_width_s)
    while parts and over_s > _ROUNDING_S:
        start_s, end_s = parts[-1]
        if end_s - start_s - over_s >= (FLASH_S if parts[1:] else 0):
            # A part that leads into a kept stretch is not parted from it.
            leads_in = _Edges(keep).touch(parts[-1])[1]
            return [*parts[:-1], (start_s + over_s, end_s) if leads_in else (start_s, end_s - over_s)]
        over_s -= _width_s(parts.pop(0))
    return parts


def _gaps(shown: Sequence[Span], duration_s: float) -> list[Span]:
    edges_s = [0.0, *(edge_s for part in shown for edge_s in part), duration_s]
    return [gap for gap in zip(edges_s[::2], edges_s[1::2], strict=True) if _width_s(gap) > 0]


def _lengthened(shown: list[Span], gaps: Sequence[Span], length_s: float) -> list[Span]:
    """Fill the narrowest gaps beside what is shown, which adds no cut, and only then others."""
    short_s = length_s - total_s(shown)
    added, edges = [], _Edges(shown)
    for gap in sorted(gaps, key=lambda g: (0, _width_s(g)) if any(edges.touch(g)) else (1, -_width_s(g))):
        if short_s <= _ROUNDING_S:
            break
        (start_s, end_s), spare_s = gap, _width_s(gap) - short_s
        spare_s *= spare_s > _ROUNDING_S
        leads_in = edges.touch(gap) == (False, True)
        added.append((start_s + spare_s, end_s) if leads_in else (start_s, end_s - spare_s))
        short_s -= _width_s(gap)
    return union([*shown, *added])


class _Edges:
    def __init__(self, spans: Sequence[Span]) -> None:
        self._starts_s, self._ends_s = {span[0] for span in spans}, {span[1] for span in spans}

    def touch(self, span: Span) -> tuple[bool, bool]:
        """Whether one of the spans ends where this one starts, and whether one starts where it ends."""
        return span[0] in self._ends_s, span[1] in self._starts_s


def _width_s(span: Span) -> float:
    return span[1] - span[0]
