"""Which samples show the same scene, as a matter of degree, so that nothing depends on finding cuts."""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import sample_edges_s
from textlapse.core.vectors import variety
from textlapse.extract.embeddings import Embeddings
from textlapse.score.locate.settings import LocateSettings


class Scenes:
    """A bilateral filter over the samples: two are linked if they are near in time and look alike."""

    def __init__(self, embeddings: Embeddings, steps: int, settings: LocateSettings) -> None:
        time_s, duration_s = embeddings.time_s, embeddings.duration_s
        self.time_s = time_s
        self.vectors = embeddings.vectors
        self._pooling = settings.pooling
        self.edges_s = sample_edges_s(time_s, duration_s)
        self.share = np.maximum(np.diff(self.edges_s), 1e-3) / duration_s
        """Each sample's share of the recording's time."""

        # Both scales follow the recording: a fixed camera changes far less than an edited film does.
        self.variety = max(variety(self.vectors), 0.02)
        """The mean cosine distance between two samples."""
        scene_s = min(settings.scene_s, settings.scene_share * duration_s / steps)
        scene_distance = settings.scene_distance * self.variety

        # _links[i][n] ties sample n to sample n + i + 1.
        self._links: list[Floats] = []
        for lag in range(1, len(time_s)):
            apart = (time_s[lag:] - time_s[:-lag]) / scene_s
            if np.median(apart) > 2:
                break
            link = np.exp(-(apart**2) / 2 - self._distance(lag) / scene_distance)
            self._links.append(link.astype(np.float32))
        self._size = self.gather(np.ones(len(time_s), dtype=np.float32))
        """How many samples each sample's scene holds."""

        change = np.concatenate([[0.0], self._distance(1) ** 2])
        self.progress = np.cumsum(change / max(change.sum(), 1e-9) + self.share) / 2
        """From 0 to 1 through the recording: half by time, half by how much the picture has changed."""

    def gather(self, values: Floats) -> Floats:
        """For each sample (the last axis), the sum of `values` over its scene."""
        total = values.copy()
        for lag, link in enumerate(self._links, start=1):
            total[..., lag:] += link * values[..., :-lag]
            total[..., :-lag] += link * values[..., lag:]
        return total

    def smooth(self, values: Floats) -> Floats:
        """For each sample, the mean of `values` over its scene."""
        return self.gather(values) / self._size

    def pool(self, similarity: Floats) -> Floats:
        """Log-mean-exp over each scene, which favours its best samples: a subject comes and goes."""
        return np.log(self.smooth(np.exp(self._pooling * similarity))) / self._pooling

    def activity(self) -> Floats:
        """How much the picture is changing around each sample, from -1 (still) through 0 (as usual)."""
        if len(self.time_s) < 3:
            return np.zeros(len(self.time_s))
        change = np.pad(np.sqrt(self._distance(1)), 1, mode="edge")
        # A cut is a change on one side of a sample only.
        lasting = np.minimum(change[1:], change[:-1])
        return np.asarray(np.minimum(self.smooth(lasting) / max(float(lasting.mean()), 0.02), 2) - 1)

    def _distance(self, lag: int) -> Floats:
        return np.asarray(np.maximum(1 - np.einsum("nd,nd->n", self.vectors[lag:], self.vectors[:-lag]), 0))
