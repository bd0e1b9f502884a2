"""From each step's agreement with the frames' topics, to visits.

That agreement is not a picture model's cosine, so no fitted network suits it. It takes their place, before
the alignment and the choice of moments that the default scorer uses.
"""

from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.score.locate import moments
from textlapse.score.locate.alignment import Alignment
from textlapse.score.locate.grid import Grid
from textlapse.score.scenes import Scenes

SHARPNESS = 8.0
"""The log odds of a step's best cell over its baseline."""


def place(steps: Sequence[str], agreement: Floats, least: float, scenes: Scenes) -> Relevance:
    """Place each step whose `agreement[step, sample]` is anywhere above `least`."""
    grid = Grid(float(scenes.edges_s[-1]))
    found = agreement.max(axis=1) > least
    by_cell = grid.average(agreement, scenes.edges_s)
    # A subject may fill most of the recording, so its baseline cannot be taken from the recording alone.
    above = np.maximum(by_cell - np.minimum(np.quantile(by_cell, 0.25, axis=1, keepdims=True), least), 0)
    chance = found[:, None] * above / (above.max(axis=1, keepdims=True) + 1e-9)
    in_order = Alignment(SHARPNESS * chance, np.ones(grid.cells), 0.0).in_order > 0.5
    score = chance.max(axis=0)
    best = moments.best_cells(chance, score, found & in_order)
    visits = moments.visits(chance, best, found, score, grid)
    return Relevance(grid.duration_s, grid.time_s, score, tuple(steps), visits)
