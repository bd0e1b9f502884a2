"""From VDAN's answers to visits: relevance says when the text applies, and attention says which step."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance, Visit
from textlapse.core.spans import runs, sample_edges_s
from textlapse.extract.embeddings import Embeddings

RELEVANT_ABOVE = 0.65
"""A share of the range from the least relevant sample to the most."""
LEAST_SHARE_OF_BEST = 0.35
"""A step that reaches less than this share of its best within the stretches gets a stretch of its own."""


def stretches(
    embeddings: Embeddings, steps: Sequence[str], strength: Floats, found: Sequence[int]
) -> Relevance:
    """`strength[step, sample]` is from 0 to 1. Only the steps in `found` are placed."""
    time_s, duration_s = embeddings.time_s, embeddings.duration_s
    if not found:
        return Relevance(duration_s, time_s, np.zeros(len(time_s)), tuple(steps))
    strength = strength[list(found)]
    overall = strength.max(axis=0)
    score = unit_range(overall)
    relevant = score >= RELEVANT_ABOVE
    for own in strength:
        if own[relevant].max() < LEAST_SHARE_OF_BEST * own.max():
            relevant |= own >= 0.9 * own.max()

    found_runs = runs(relevant).tolist()
    peaks = np.array([strength[:, first:end].max(axis=1) for first, end in found_runs])
    best_run = peaks.argmax(axis=0)
    edges_s = sample_edges_s(time_s, duration_s)
    visits = []
    for number, (first, end) in enumerate(found_runs):
        # The steps that are strongest here take turns. A stretch that has none is a step coming back.
        rows = np.flatnonzero(best_run == number) if number in best_run else peaks[number].argmax()[None]
        rows = rows[np.argsort(strength[rows, first:end].argmax(axis=1), kind="stable")]
        peak = first + int(overall[first:end].argmax())
        confidence = float(overall[peak] / max(overall.max(), 1e-9)) ** 3
        turns_s = np.linspace(edges_s[first], edges_s[end], len(rows) + 1).tolist()
        for row, (start_s, end_s) in zip(rows.tolist(), pairwise(turns_s), strict=True):
            best_s = float(np.clip(time_s[peak], start_s, end_s))
            visits.append(Visit(found[row], start_s, end_s, best_s, confidence))
    return Relevance(duration_s, time_s, score, tuple(steps), tuple(visits))


def unit_range(values: Floats) -> Floats:
    """From 0 at the least to 1 at the most. Values that do not vary are all 1."""
    return np.asarray(1 - (values.max() - values) / max(np.ptp(values), 1e-6))
