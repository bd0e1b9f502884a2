"""A speed-up for each level.

With a share p of the frames relevant and a target S, MIFF wants the pair of rates of about the right length
that has the least `2 |S_s - p S| + (1 - p) |S_n - S_s|`, and looks for it with a particle swarm over the
weights of a search among whole numbers. Among pairs of exactly the right length the least has a closed form,
`S_s = S (p + (1 - p) sqrt(p / (1 + p)))`, which is used here.
"""

import math

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.pace.miff.segmentation import Levels


def rates(level: Levels, speed: float, *, slowest: float = 1.0, fastest: float = math.inf) -> Floats:
    """A rate for each level, so that `(1 / rates(level, speed)[level]).sum()` is `len(level) / speed`.

    `speed` lies between `slowest` and `fastest`, and so do the rates.
    """
    counts = np.bincount(level)
    rate = np.full(len(counts), float(speed))
    for lowest in np.flatnonzero(counts)[:-1]:
        speed = rate[lowest]
        share = counts[lowest + 1 :].sum() / counts[lowest:].sum()
        best = speed * (share + (1 - share) * math.sqrt(share / (1 + share)))
        # No level plays faster than the one below it.
        slow = max(best, slowest, share / (1 / speed - (1 - share) / fastest))
        rate[lowest + 1 :] = slow
        rate[lowest] = fastest = (1 - share) / (1 / speed - share / slow)
    return rate
