"""Relevance and speed over source time, as SVG paths in a box of 100 by 100 that the page stretches.

Both are drawn by columns, so a long recording makes no larger a page than a short one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Curve, Plan
from textlapse.core.spans import Span, union
from textlapse.export.report.steps import Entry

_COLUMNS = 1000
_MOST_TICKS = 5
_MOST_PARTS = 200
_TICKS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 21600, 43200)
_MARGIN = 10

Tick = tuple[float, float]
"""A value, and where it lies from 0 to 100."""


@dataclass(frozen=True)
class Band:
    """Where a step or a part lies on the source's axis and on the result's, from 0 to 100."""

    number: int
    source: tuple[float, float]
    result: tuple[float, float]


@dataclass(frozen=True)
class Chart:
    """SVG paths and positions, in percent of the chart."""

    relevance: str
    speed: str
    cuts: list[tuple[float, float]]
    bands: list[Band]
    speed_ticks: list[Tick]
    source_ticks: list[Tick]
    result_ticks: list[Tick]


def draw_chart(plan: Plan, source_s: float, steps: Sequence[Entry]) -> Chart:
    """Lay out relevance, speed and the steps over source time and result time."""
    edges_s = np.linspace(0, source_s, _COLUMNS + 1)
    heights, speed_ticks = _speed_axis(plan, _speeds(plan, edges_s))
    runs = _runs(heights)
    spans = [(step.number, showing.source_s, showing.result_s) for step in steps for showing in step.showings]
    bands = [
        Band(number, _placed(source, source_s), _placed(result, plan.length_s))
        for number, source, result in (spans if steps else _parts(plan))
    ]
    return Chart(
        relevance=_relevance_path(plan.relevance, source_s),
        speed=_speed_path(runs),
        cuts=[(left, right) for left, right, height in runs if height is None],
        bands=bands,
        speed_ticks=speed_ticks,
        source_ticks=_time_ticks(source_s),
        result_ticks=_time_ticks(plan.length_s),
    )


def _parts(plan: Plan) -> list[tuple[int, Span, Span]]:
    """With no steps, what lies between cuts is numbered instead, unless there is too much to tell apart."""
    parts = union((segment.start, segment.end) for segment in plan.segments)
    if not 1 < len(parts) <= _MOST_PARTS:
        return []
    return [(n, part, tuple(plan.output_time(part).tolist())) for n, part in enumerate(parts, 1)]


def _relevance_path(curve: Curve, source_s: float) -> str:
    """The highest score in each column, so that no peak is lost. A curve of zeros says nothing."""
    time_s, score = np.array(curve.time_s), np.nan_to_num(curve.score).clip(0, 1)
    if not score.any():
        return ""
    columns = np.nan_to_num(time_s / source_s).clip(0, 1) * _COLUMNS
    peaks = np.full(_COLUMNS + 1, -1.0)
    np.maximum.at(peaks, columns.round().astype(int), score)
    used = np.flatnonzero(peaks >= 0)
    xs, ys = used * 100 / _COLUMNS, 100 - peaks[used] * (100 - _MARGIN)
    line = "".join(f"L{x:g} {y:.1f}" for x, y in zip(xs, ys, strict=True))
    return f"M0 100V{ys[0]:.1f}{line}H100V100"


def _speeds(plan: Plan, edges_s: Floats) -> Floats:
    """The mean speed of what is played in each column, or NaN where all of it is cut."""
    knots_s = np.array([(segment.start, segment.end) for segment in plan.segments])
    lengths_s = knots_s[:, 1] - knots_s[:, 0]
    kept_s = np.cumsum(lengths_s)
    played_s = np.diff(
        np.interp(edges_s, knots_s.ravel(), np.column_stack([kept_s - lengths_s, kept_s]).ravel())
    )
    taken_s = np.diff(plan.output_time(edges_s))
    return np.asarray(
        np.divide(played_s, taken_s, out=np.full(_COLUMNS, np.nan), where=(played_s > 1e-6) & (taken_s > 0))
    )


def _speed_axis(plan: Plan, speeds: Floats) -> tuple[Floats, list[Tick]]:
    """Heights on a logarithmic axis that takes in normal speed, with a tick at some powers of two."""
    powers = np.log2([1, *(segment.speed for segment in plan.segments)])
    low, high = powers.min(), max(powers.max(), powers.min() + 1)

    def height(power: Floats) -> Floats:
        return np.interp(power, (low, high), (100 - _MARGIN, _MARGIN)).round(1)

    every = math.ceil((high - low + 1) / (_MOST_TICKS - 1))
    ticks = np.arange(math.ceil(low / every), math.floor(high / every) + 1, dtype=float) * every
    return height(np.log2(speeds)), list(zip((2**ticks).tolist(), height(ticks).tolist(), strict=True))


def _runs(heights: Floats) -> list[tuple[float, float, float | None]]:
    """The left, right and height of each run of level columns. A cut has no height."""
    runs, left = [], 0
    for height, columns in groupby(None if math.isnan(y) else y for y in heights.tolist()):
        right = left + len(list(columns))
        runs.append((left * 100 / _COLUMNS, right * 100 / _COLUMNS, height))
        left = right
    return runs


def _speed_path(runs: Sequence[tuple[float, float, float | None]]) -> str:
    path, joined = [], False
    for left, right, height in runs:
        if height is not None:
            path.append(f"{'L' if joined else 'M'}{left:g} {height:g}H{right:g}")
        joined = height is not None
    return "".join(path)


def _placed(span_s: tuple[float, float], length_s: float) -> tuple[float, float]:
    start, end = (round(min(100 * time_s / length_s, 100), 2) for time_s in span_s)
    return start, end


def _time_ticks(length_s: float) -> list[Tick]:
    every_s = next((gap_s for gap_s in _TICKS_S if length_s / gap_s <= _MOST_TICKS), _TICKS_S[-1])
    return [(at_s, round(100 * at_s / length_s, 2)) for at_s in range(0, int(length_s + 1e-6) + 1, every_s)]
