"""Picking the peaks of a score, around which every scorer then grows its visits."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.core.spans import runs

Mask = NDArray[np.bool_]


def peaks(
    score: Floats, eligible: Mask, window: Callable[[int], slice], taken: Mask | None = None
) -> Iterator[int]:
    """Greedy non-maximum suppression: `eligible` samples, best first, each outside the earlier ones' windows.

    Samples in `taken` are suppressed from the start, and each peak's window is added to it.
    """
    taken = np.zeros(len(score), bool) if taken is None else taken
    candidates = np.flatnonzero(eligible)
    for sample in candidates[np.argsort(-score[candidates], kind="stable")].tolist():
        if not taken[sample]:
            taken[window(sample)] = True
            yield sample


def run_around(mask: Mask, sample: int) -> slice:
    """The run of true values that holds `sample`."""
    found = runs(mask)
    return slice(*found[np.searchsorted(found[:, 1], sample, side="right")].tolist())
