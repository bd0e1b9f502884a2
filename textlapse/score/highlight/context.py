"""A clip's score in the light of others: its neighbours in time, and the clips that centred like it."""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.score.highlight.clips import Clips, standardised

# How strongly a clip prefers those that centred like it, and the seconds over which their weight decays.
_POOLS = {"near": (0.0, 2.5), "scene": (2.0, 15.0), "alike": (2.0, 150.0)}
VIEWS = ("own", *_POOLS)
_REACH_S = 450.0
"""Clips further apart than this have no weight, which keeps the work linear in the video's length."""
_BLOCK = 256


def views(clips: Clips, score: Floats) -> Floats:
    """A standardised column for each of VIEWS."""
    time_s = clips.time_s.astype(np.float32)
    centred = clips.streams["appearance"] - clips.streams["appearance"].mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
    columns = np.tile(score[:, None], len(VIEWS))
    for first in range(0, len(time_s), _BLOCK):
        rows = slice(first, first + _BLOCK)
        others = slice(*np.searchsorted(time_s, [time_s[first] - _REACH_S, time_s[rows][-1] + _REACH_S]))
        cosine, apart_s = centred[rows] @ centred[others].T, np.abs(time_s[rows, None] - time_s[others])
        for column, (preference, fade_s) in enumerate(_POOLS.values(), start=1):
            # The cap keeps the exponential clear of denormal numbers, which are slow.
            weight = np.exp(preference * cosine - np.minimum(apart_s / fade_s, 30))
            columns[rows, column] = weight @ score[others].astype(np.float32) / weight.sum(axis=1)
    return standardised(columns)
