"""Equal cells of time, on which pictures and words meet, wherever the samples and the lines fell."""

from collections.abc import Iterator

import numpy as np

from textlapse.core.arrays import Floats

_BLOCK_CELLS = 1 << 16
_MULTIPLE = 16
"""Few different lengths make full batches for the fit."""


class Grid:
    """A cell lasts about 1 s in a recording of up to two minutes, and 2 s in one of four or more."""

    def __init__(self, duration_s: float) -> None:
        wanted = duration_s / np.clip(duration_s / 128, 1, 2)
        self.cells = _MULTIPLE * max(round(wanted / _MULTIPLE), 1)
        self.duration_s = duration_s
        self.cell_s = duration_s / self.cells
        self.edges_s = np.linspace(0, duration_s, self.cells + 1)
        self.time_s = self.edges_s[:-1] + self.cell_s / 2

    def average(self, values: Floats, edges_s: Floats) -> Floats:
        """By cell, the mean of a step function that is `values[..., n]` between edges n and n + 1."""
        cuts_s = np.union1d(self.edges_s, np.clip(edges_s, 0, self.duration_s))
        piece = np.clip(np.searchsorted(edges_s, cuts_s[:-1], side="right") - 1, 0, values.shape[-1] - 1)
        parts = values[..., piece] * (np.diff(cuts_s) / self.cell_s).astype(np.float32)
        return np.add.reduceat(parts, np.searchsorted(cuts_s, self.edges_s[:-1]), axis=-1)

    def blocks(self, steps: int) -> Iterator[slice]:
        """The steps, a few at a time, so that memory does not grow with the number of features."""
        size = max(_BLOCK_CELLS // self.cells, 1)
        return (slice(first, min(first + size, steps)) for first in range(0, steps, size))


class Rivals:
    """At each cell, the greatest of the other steps' values, or 0 if that is more."""

    def __init__(self, values: Floats) -> None:
        self._first = self._second = np.zeros(values.shape[1], np.float32)
        for row in values:
            self._second = np.maximum(self._second, np.minimum(self._first, row))
            self._first = np.maximum(self._first, row)

    def lead(self, own: Floats) -> Floats:
        """How far some rows of the values are above their rivals'."""
        return np.asarray(own - np.where(own >= self._first, self._second, self._first))
