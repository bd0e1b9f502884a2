"""Whether a plan's steps are found, placed right, and as sure as they should be. All are counts of steps."""

from collections.abc import Mapping, Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Plan
from textlapse.core.relevance import SURE
from textlapse.core.spans import Span

BIN_EDGES = (0.5, SURE, 0.85)
BINS = range(len(BIN_EDGES) + 1)
LEAST_BIN_SHARE = 0.1
"""The share placed right of fewer steps than this is mostly chance."""


def middle_s(plan: Plan, spans: Sequence[Span]) -> float:
    """The source time at which half of the spans' output time has passed."""
    starts_s, ends_s = plan.output_time(np.array(spans)).T
    passed_s = np.cumsum(ends_s - starts_s)
    at = np.searchsorted(passed_s, passed_s[-1] / 2)
    return float(plan.source_time(ends_s[at] - (passed_s[at] - passed_s[-1] / 2)))


def counts(plan: Plan, labelled: Sequence[Sequence[Span]]) -> dict[str, float]:
    """`labelled` has each step's spans: none for one that is absent. A count that does not apply is left out.

    The confidence of a text that is all absent is not counted, since none of it can be placed right.
    """
    pairs = list(zip(plan.steps, labelled, strict=True))
    present = np.array([bool(spans) for spans in labelled])
    found = np.array([step.found for step in plan.steps])
    right = np.array([step.found and _inside(middle_s(plan, step.spans), spans) for step, spans in pairs])
    row = {
        "present": present.sum(),
        "found": (found & present).sum(),
        "placed_right": right.sum(),
        "absent": (~present).sum(),
        "wrongly_found": (found & ~present).sum(),
    }
    if all(step.confidence is not None for step in plan.steps):
        row["among_candidates"] = sum(
            any(_inside(sum(place) / 2, spans) for place in step.candidates) for step, spans in pairs
        )
        confidence = np.array([step.confidence for step in plan.steps], float)
        answered = found & present.any()
        row |= {"answered": answered.sum(), "confidence": confidence[answered].sum()}
        for number in BINS:
            own = answered & (np.digitize(confidence, BIN_EDGES) == number)
            row |= {f"answered_{number}": own.sum(), f"excess_{number}": (confidence - right)[own].sum()}
    return {name: float(count) for name, count in row.items()}


def largest_gap(totals: Mapping[str, Floats]) -> Floats:
    """Over the bins of confidence, the greatest distance of its mean from the share placed right."""
    answered, excess = (np.array([totals[f"{name}_{n}"] for n in BINS]) for name in ("answered", "excess"))
    counted = answered >= LEAST_BIN_SHARE * answered.sum(axis=0)
    return np.asarray(np.fmax.reduce(np.abs(excess) / np.where(counted & (answered > 0), answered, np.nan)))


def threshold_for(own: Floats, share: float) -> float:
    """The highest threshold that at least `share` of the values reach."""
    return float(np.sort(own)[::-1][int(np.ceil(share * len(own) - 1e-9)) - 1])


def _inside(time_s: float, spans: Sequence[Span]) -> bool:
    return any(start_s <= time_s <= end_s for start_s, end_s in spans)
