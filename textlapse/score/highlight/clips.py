"""What a ranker sees of a video, and what it learns from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from textlapse.core.arrays import Floats

SEGMENT_S = 5.0
_END_SCALES_S = np.array([4.0, 15.0, 60.0])
_CLEAR_GAP = 0.4
"""Two ratings make a training pair if they differ by this share of the video's range."""


@dataclass(frozen=True)
class Clips:
    duration_s: float
    time_s: Floats
    """The middle of each clip: rising, and not always evenly spaced."""
    streams: Mapping[str, Floats]
    """A row for each clip. There is always `appearance`; any other stream is one more entry."""

    def take(self, rows: np.ndarray) -> "Clips":
        """Only these rows."""
        return Clips(self.duration_s, self.time_s[rows], {name: x[rows] for name, x in self.streams.items()})

    def with_place(self) -> "Clips":
        """Add how near each clip is to the start and to the end, where titles and fumbling are."""
        from_ends_s = np.stack([self.time_s, self.duration_s - self.time_s], axis=1)
        place = np.exp(-from_ends_s[:, :, None] / _END_SCALES_S).reshape(len(self.time_s), -1)
        return replace(self, streams={**self.streams, "place": place.astype(np.float32)})

    def in_segments(self) -> "Clips":
        """The paper's even segments, each the mean of its clips."""
        streams = {name: segment_means(self.time_s, x) for name, x in self.streams.items()}
        return Clips(self.duration_s, segment_means(self.time_s, self.time_s), streams)


@dataclass(frozen=True)
class Rated:
    clips: Clips
    rating: Floats
    """For each clip. Ratings compare only within one video."""
    category: str = ""

    def in_segments(self) -> "Rated":
        """The paper's even segments, each with the mean of its ratings."""
        return Rated(self.clips.in_segments(), segment_means(self.clips.time_s, self.rating), self.category)

    def pairs(self, count: int, random: np.random.Generator) -> np.ndarray:
        """Rows of a clip and a clearly worse one. There are none if all are rated alike."""
        order = np.argsort(self.rating, kind="stable")
        rising = self.rating[order]
        worse = np.searchsorted(rising, rising - _CLEAR_GAP * np.ptp(rising))
        if not worse.any():
            return np.empty((0, 2), int)
        better = random.choice(len(order), count, p=worse / worse.sum())
        return np.column_stack([order[better], order[random.integers(worse[better])]])


def segment_means(time_s: Floats, values: Floats) -> Floats:
    """The mean of `values` in each even segment that holds any of the rising times."""
    _, firsts, counts = np.unique(time_s // SEGMENT_S, return_index=True, return_counts=True)
    return np.asarray((np.add.reduceat(values, firsts).T / counts).T, values.dtype)


def standardised(values: Floats, least_spread: float = 1e-6) -> Floats:
    """The z-score of each column."""
    return np.asarray((values - values.mean(axis=0)) / np.maximum(values.std(axis=0), least_spread))


def percentiles(values: Floats) -> Floats:
    """Each value's place among them all, between 0 and 1. Equal values share one."""
    rising = np.sort(values)
    return (np.searchsorted(rising, values) + np.searchsorted(rising, values, "right")) / (2 * len(values))
