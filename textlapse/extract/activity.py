"""How clear each sampled picture is, and how it differs from the one two seconds before.

These are the pictures that CLIP sees, so they cost no decoding of their own. The lag is in seconds, not in
frames or samples, which makes motion the same measure at 3 frames a second as at 60.
"""

from collections import deque
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from textlapse import progress
from textlapse.core.arrays import Floats
from textlapse.extract import cache, embeddings
from textlapse.extract.embeddings import Sample
from textlapse.video import Source

LAG_S = 2.0
"""Cameras write a keyframe at least this often, and keyframes are the cheapest pictures to decode."""
LOOK = ("brightness", "contrast", "edge", "sharpness")
MOTION = ("change", "moved", "centre_change", "shift", "unexplained")

EXTRACTOR = cache.Extractor(
    "activity",
    version=2,
    settings={
        "lag_s": LAG_S,
        "pictures": [embeddings.EXTRACTOR.version, dict(embeddings.EXTRACTOR.settings)],
    },
)
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) / 255
# Averaging blocks of this side removes sensor noise and coding flicker.
_BLOCK_PX = 4
_MOVED_ABOVE = 8 / 255


@dataclass(frozen=True)
class Activity:
    """A value for each sample of the embeddings. Levels run from 0 for black to 1 for white.

    brightness, contrast: the mean and the deviation of the levels.
    edge: the step in level across the strongest edges.
    sharpness: differences over one pixel against those over four. A blur gives 0.25, a clean edge 0.7.
    change, centre_change: the mean difference from the earlier picture, over all of it and in the middle.
    moved: the share of the picture that differs visibly.
    shift: how far the camera has panned, as a share of the picture's side.
    unexplained: the difference that is left once the pan is undone.
    """

    measures: Mapping[str, Floats]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Several videos as one recording."""
        return cls({name: np.concatenate([part.measures[name] for part in parts]) for name in LOOK + MOTION})


def analyse(source: Source, device: str = "auto") -> Activity:
    """The video's activity. One decode serves it and the embeddings, which are left in the cache too."""

    def measure() -> cache.Features:
        meter = _Meter()
        with closing(meter.watching(embeddings.sample(source))) as samples:
            embeddings.embed_video(source, device, frames=samples)
            if not meter.rows:
                with progress.bar("Analyse", source.duration_s) as report:
                    for time_s, _ in samples:
                        report(time_s)
        return meter.features()

    return Activity(cache.cached(source.path, EXTRACTOR, measure).columns)


def measure_samples(video: Path, samples: Iterable[Sample], root: Path) -> Activity:
    """From pictures that `embeddings.sample` gave earlier, into the cache at `root`."""

    def measure() -> cache.Features:
        meter = _Meter()
        for sample in samples:
            meter.add(sample)
        return meter.features()

    return Activity(cache.cached(video, EXTRACTOR, measure, root=root).columns)


class _Meter:
    def __init__(self) -> None:
        self.rows: list[tuple[float, ...]] = []
        self._recent: deque[tuple[float, Floats]] = deque(maxlen=8)

    def watching(self, samples: Generator[Sample]) -> Generator[Sample]:
        with closing(samples):
            for sample in samples:
                self.add(sample)
                yield sample

    def add(self, sample: Sample) -> None:
        time_s, picture = sample
        grey = picture.astype(np.float32) @ _LUMA
        side = len(grey) // _BLOCK_PX
        small = grey.reshape(side, _BLOCK_PX, side, _BLOCK_PX).mean(axis=(1, 3))
        _, before = min(self._recent, key=lambda past: abs(time_s - LAG_S - past[0]), default=(0, small))
        self.rows.append(_look(grey, small) + _motion(before, small))
        self._recent.append((time_s, small))

    def features(self) -> cache.Features:
        table = np.array(self.rows, np.float32)
        # The first picture has nothing before it, which must not pass for stillness.
        table[0, len(LOOK) :] = table[min(1, len(table) - 1), len(LOOK) :]
        return cache.Features(dict(zip(LOOK + MOTION, np.ascontiguousarray(table.T), strict=True)))


def _look(grey: Floats, small: Floats) -> tuple[float, ...]:
    steps = np.abs(np.concatenate([np.diff(small, axis=0).ravel(), np.diff(small, axis=1).ravel()]))
    edge = float(np.partition(steps, -6)[-6])
    # A shake smears one direction only.
    return float(small.mean()), float(small.std()), edge, min(_sharpness(grey), _sharpness(grey.T))


def _sharpness(grey: Floats) -> float:
    # Fourth powers leave the verdict to the strongest edges: a sharp subject on a soft ground is sharp.
    fine, coarse = (np.square(np.square(grey[lag:] - grey[:-lag])).mean() + 1e-12 for lag in (1, 4))
    return float((fine / coarse) ** 0.25)


def _motion(before: Floats, now: Floats) -> tuple[float, ...]:
    # Taking out the means keeps a change of exposure from counting as motion.
    before, now = before - before.mean(), now - now.mean()
    difference = np.abs(now - before)
    side = len(now)
    middle = slice(side // 4, -side // 4)
    cross = np.fft.rfft2(now) * np.fft.rfft2(before).conj()
    peak = np.unravel_index(np.fft.irfft2(cross / (np.abs(cross) + 1e-6)).argmax(), now.shape)
    shift = (np.array(peak) + side // 2) % side - side // 2
    return (
        float(difference.mean()),
        float((difference > _MOVED_ABOVE).mean()),
        float(difference[middle, middle].mean()),
        float(np.linalg.norm(shift)) / side,
        float(np.abs(now - np.roll(before, shift, axis=(0, 1))).mean()),
    )
