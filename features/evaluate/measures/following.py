"""How well a plan follows the labelled spans of one video. docs/results.md defines each measure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Plan
from textlapse.core.spans import Span, total_s, union

FRAMES_PER_S = 30
SLOWED_BELOW = 0.9
WATCHABLE_S = 1.5
WATCHABLE_SPEED = 2.0


@dataclass(frozen=True)
class Following:
    on_topic: float
    """The share of the output that comes from labelled spans."""
    uniform: float
    """That share at an even speed."""
    ceiling: float
    """The greatest share possible at this length and top speed."""
    spans: int
    slowed: int
    watchable: int
    f1: float
    output_speed: float


def measure(plan: Plan, spans: Sequence[Span], duration_s: float, max_speed: float = math.inf) -> Following:
    """Every figure of one plan, against the labelled `spans`."""
    clipped = ((max(start, 0.0), min(end, duration_s)) for start, end in spans)
    spans = [(start, end) for start, end in clipped if end > start]
    labelled = union(spans)
    labelled_s = total_s(labelled)
    length_s = plan.length_s
    speed = duration_s / length_s

    def played_s(span: Span) -> float:
        return float(np.diff(plan.output_time(span))[0])

    return Following(
        on_topic=sum(map(played_s, labelled)) / length_s,
        uniform=labelled_s / duration_s,
        ceiling=min(labelled_s, length_s - (duration_s - labelled_s) / max_speed) / length_s,
        spans=len(spans),
        slowed=sum(end - start <= SLOWED_BELOW * speed * played_s((start, end)) for start, end in spans),
        watchable=sum(_longest_slow_s(plan, span) >= WATCHABLE_S for span in spans),
        f1=_f1(plan, labelled, duration_s),
        output_speed=speed,
    )


def gap_closed(rows: Sequence[Following]) -> float:
    """How far the mean on-topic share has come from uniform (0) toward the ceiling (1)."""
    return float(share_of_gap(*np.mean([(row.on_topic, row.uniform, row.ceiling) for row in rows], axis=0)))


def share_of_gap(value: Floats, floor: Floats, ceiling: Floats) -> Floats:
    """Gap closed, of any mean: 0 at its floor and 1 at its ceiling."""
    return (value - floor) / (ceiling - floor)


def overall_performance(f1: float, output_speed: float, target_speed: float) -> float:
    """Ramos et al.'s harmonic mean of F1 and speed-up accuracy, for a data set's means."""
    accuracy = math.exp(-0.5 * ((output_speed - target_speed) / (0.082 * target_speed)) ** 2)
    return 2 * f1 * accuracy / (f1 + accuracy) if f1 + accuracy else 0.0


def _longest_slow_s(plan: Plan, span: Span) -> float:
    longest_s = run_s = 0.0
    for segment in plan.segments:
        overlap_s = min(segment.end, span[1]) - max(segment.start, span[0])
        if overlap_s > 0:
            run_s = run_s + overlap_s / segment.speed if segment.speed <= WATCHABLE_SPEED else 0.0
            longest_s = max(longest_s, run_s)
    return longest_s


def _f1(plan: Plan, labelled: Sequence[Span], duration_s: float) -> float:
    """Between the frames kept and the frames labelled. A frame shown twice is a hit only once."""
    relevant = np.zeros(math.ceil(duration_s * FRAMES_PER_S), dtype=bool)
    for start, end in labelled:
        relevant[round(start * FRAMES_PER_S) : round(end * FRAMES_PER_S)] = True
    shown_s = plan.source_time(np.arange(max(1, round(plan.length_s * FRAMES_PER_S))) / FRAMES_PER_S)
    kept = np.minimum(np.round(shown_s * FRAMES_PER_S).astype(int), len(relevant) - 1)
    return float(2 * relevant[np.unique(kept)].sum() / (len(kept) + relevant.sum()))
