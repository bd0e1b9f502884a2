"""Which samples show the same scene, as a matter of degree, so that nothing depends on finding cuts."""

from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import sample_edges_s
from textlapse.core.vectors import variety
from textlapse.extract.embeddings import Embeddings

SCENE_S = 8.0
"""Samples this near in time count as one scene..."""
SCENE_SHARE = 0.23
"""...or, if that is less, this share of the recording's length per step..."""
SCENE_DISTANCE = 0.63
"""...provided that they are within this share of the usual cosine distance between samples."""


class Scenes:
    """A bilateral filter over the samples: two are linked if they are near in time and look alike."""

    def __init__(self, embeddings: Embeddings, steps: int = 1) -> None:
        time_s, duration_s = embeddings.time_s, embeddings.duration_s
        self.time_s = time_s
        self.edges_s = sample_edges_s(time_s, duration_s)

        # Both scales follow the recording: a fixed camera changes far less than an edited film does.
        vectors = embeddings.vectors
        scene_s = min(SCENE_S, SCENE_SHARE * duration_s / steps)
        scene_distance = SCENE_DISTANCE * max(variety(vectors), 0.02)

        self._links: list[Floats] = []
        for lag in range(1, len(time_s)):
            apart = (time_s[lag:] - time_s[:-lag]) / scene_s
            if np.median(apart) > 2:
                break
            distance = np.maximum(1 - np.einsum("nd,nd->n", vectors[lag:], vectors[:-lag]), 0)
            link = np.exp(-(apart**2) / 2 - distance / scene_distance)
            self._links.append(link.astype(np.float32))

    def smooth(self, values: Floats) -> Floats:
        """For each sample (the last axis), the mean of `values` over its scene."""
        return linked_mean(values, self._links)


def linked_mean(values: Floats, links: Sequence[Floats]) -> Floats:
    """The weighted mean around each sample, in which `links[i][n]` ties sample n to sample n + i + 1."""
    return linked_sum(values, links) / linked_sum(np.ones(values.shape[-1], np.float32), links)


def linked_sum(values: Floats, links: Sequence[Floats]) -> Floats:
    """The numerator of `linked_mean`."""
    total = values.copy()
    for lag, link in enumerate(links, start=1):
        total[..., lag:] += link * values[..., :-lag]
        total[..., :-lag] += link * values[..., lag:]
    return total
