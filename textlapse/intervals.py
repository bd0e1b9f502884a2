"""Sets of time spans, each a half-open (start, end) in seconds."""

from collections.abc import Iterable

Span = tuple[float, float]


def union(spans: Iterable[Span]) -> list[Span]:
    """The same times, in order and without overlap."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def without(spans: Iterable[Span], removed: Iterable[Span]) -> list[Span]:
    left = union(spans)
    for low, high in removed:
        pieces = (piece for start, end in left for piece in ((start, min(end, low)), (max(start, high), end)))
        left = [(start, end) for start, end in pieces if end > start]
    return left


def total_s(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in union(spans))
