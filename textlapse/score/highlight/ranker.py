"""A trained ranker: a network for each stream, and the weights that fuse their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.score.highlight import context
from textlapse.score.highlight.clips import Clips, standardised
from textlapse.storage import weights

KIND = "highlight"
_VERSION = 1
_LEAST_SPREAD = 0.75
"""A stream that hardly varies in a video is uninformative there, and is not blown up to unit spread."""


@dataclass(frozen=True)
class Head:
    """Fully connected layers with ReLU between them. One layer is a linear ranker."""

    layers: Sequence[tuple[Floats, Floats]]
    """Each a matrix (inputs, outputs) and a bias."""

    def raw(self, rows: Floats) -> Floats:
        """The network's output for each row, before it is standardised."""
        for number, (matrix, bias) in enumerate(self.layers):
            rows = (np.maximum(rows, 0) if number else rows) @ matrix + bias
        return rows[:, 0]

    def score(self, rows: Floats) -> Floats:
        """For the clips of one video."""
        return standardised(self.raw(rows), _LEAST_SPREAD)

    def calibrated(self, videos: Sequence[Floats]) -> "Head":
        """Scaled so that its scores in the median video have unit spread."""
        spread = max(float(np.median([self.raw(rows).std() for rows in videos])), 1e-9)
        matrix, bias = self.layers[-1]
        return Head([*self.layers[:-1], (matrix / spread, bias / spread)])


@dataclass(frozen=True)
class Ranker:
    heads: Mapping[str, Head]
    fusion: Mapping[str, float]
    """Each stream's weight."""
    views: Mapping[str, float] = field(default_factory=dict)
    """The weight of each of `context.VIEWS`. With none, every clip is judged alone."""

    def score(self, clips: Clips) -> Floats:
        """Higher is better. Scores compare only within one video."""
        parts = [weight * self.heads[name].score(clips.streams[name]) for name, weight in self.fusion.items()]
        fused = np.sum(parts, axis=0)
        if self.views:
            fused = context.views(clips, fused) @ np.array([self.views[name] for name in context.VIEWS])
        return np.asarray(fused)

    def alone(self, stream: str) -> "Ranker":
        """The same ranker with only one of its streams."""
        return Ranker({stream: self.heads[stream]}, {stream: 1.0}, self.views)

    @property
    def widths(self) -> dict[str, int]:
        """How many features it expects of each stream."""
        return {name: len(head.layers[0][0]) for name, head in self.heads.items()}

    def save(self, path: Path) -> None:
        """Write it in the weights format."""
        tensors = {
            f"{name}.{number}.{part}": tensor.astype(np.float32)
            for name, head in self.heads.items()
            for number, layer in enumerate(head.layers)
            for part, tensor in zip(("matrix", "bias"), layer, strict=True)
        }
        depths = {name: len(head.layers) for name, head in self.heads.items()}
        settings = {"depths": depths, "fusion": dict(self.fusion), "views": dict(self.views)}
        weights.save(path, weights.Weights(KIND, _VERSION, tensors, settings))

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        """Read what `save` wrote."""
        stored = weights.load(path, KIND, _VERSION)
        tensors, settings = stored.tensors, stored.settings
        heads = {
            name: Head([(tensors[f"{name}.{n}.matrix"], tensors[f"{name}.{n}.bias"]) for n in range(depth)])
            for name, depth in settings["depths"].items()
        }
        return cls(heads, settings["fusion"], settings["views"])
