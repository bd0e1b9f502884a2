"""Everything that the networks see of a recording and a text: similarities, times and counts."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.score.locate import heard
from textlapse.score.locate.grid import Grid
from textlapse.score.locate.inputs import Pictures, Speech
from textlapse.score.locate.seen import Seen

NAME_WORDS = 3
"""A step of so few words names a subject. Two longer steps make a text a narrative of one recording."""


class Evidence:
    """The features of every step, computed a block of steps at a time."""

    def __init__(self, steps: Sequence[str], pictures: Pictures, speech: Speech | None) -> None:
        self.grid = Grid(pictures.embeddings.duration_s)
        self.steps = len(steps)
        self.is_narrative = sum(len(heard.words(step)) > NAME_WORDS for step in steps) > 1
        self._seen = Seen(pictures, self.grid)
        self.pace = self._seen.pace
        self._heard = heard.Heard(steps, speech, self.grid) if speech else None

    def unheard(self) -> "Evidence | None":
        """The evidence of the pictures alone, or None if there is no other."""
        silent = copy(self)
        silent._heard = None
        return silent if self._heard else None

    def blocks(self) -> list[slice]:
        """The steps, a few at a time."""
        return list(self.grid.blocks(self.steps))

    def channels(self, rows: slice) -> Floats:
        """By step, cell and feature. Without speech, its features are 0."""
        time_s, duration_s = self.grid.time_s, self.grid.duration_s
        ends = [np.exp(-apart_s / 10) for apart_s in (time_s, duration_s - time_s)]
        sizes = np.log([min(self.steps, 16), min(duration_s / self.steps, 300), self.grid.cell_s])
        spoken = self._heard.channels(rows) if self._heard else np.zeros(heard.CHANNELS)
        setting = [*ends, time_s / duration_s, *sizes, np.array(self.is_narrative)]
        return stacked([*self._seen.channels(rows), *spoken, *setting])

    def summary(self) -> Floats:
        """By step and feature: how well the step matches at its best, whatever the other steps are."""
        length = np.log(min(self.grid.duration_s, 1000))
        parts = []
        for rows in self.blocks():
            spoken = self._heard.summary(rows) if self._heard else np.zeros(heard.SUMMARIES)
            parts.append(stacked([*self._seen.summary(rows), *spoken, length]))
        return np.concatenate(parts)


def stacked(features: Sequence[Floats]) -> Floats:
    """The features broadcast together, along a new last axis."""
    planes = np.empty((len(features), *np.broadcast_shapes(*map(np.shape, features))), np.float32)
    for plane, feature in zip(planes, features, strict=True):
        plane[...] = feature
    return np.moveaxis(planes, 0, -1)
