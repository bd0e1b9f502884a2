"""How the camera moves through a video, and how its colours change."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.core.arrays import Floats
from textlapse.core.spans import nearest_sample
from textlapse.extract import cache
from textlapse.video import Source, sample_frames
from textlapse.video.pictures import fit

# A walker's sway and bob are at 1 to 3 Hz. The slack lets reference frames serve, so others go undecoded.
_EVERY_S = 0.1
_SLACK = 1.4
_SIDE_PX = 256
_CORNERS = 80
_BINS = 16
EXTRACTOR = cache.Extractor(
    "motion", version=2, settings={"every_s": _EVERY_S, "side_px": _SIDE_PX, "corners": _CORNERS}
)


@dataclass(frozen=True)
class Motion:
    """Running sums, so that the motion between two times is a difference. Lengths are in half diagonals."""

    time_s: Floats
    shift: Floats
    """How far the picture's centre has moved, right and down."""
    travel: Floats
    """The flow that shifting and turning the picture do not explain. It grows as the camera travels."""
    colours: NDArray[np.uint8]
    """Not a running sum: the cumulative histograms of red, green and blue, end to end, out of 255."""

    @classmethod
    def of(cls, features: cache.Features) -> Self:
        """From the table in the cache."""
        sums = np.cumsum(features.columns["step"], axis=0, dtype=float)
        return cls(features.columns["time_s"], sums[:, :2], sums[:, 2], features.columns["colours"])

    @classmethod
    def join(cls, parts: Sequence[Self], starts_s: Sequence[float]) -> Self:
        """Several videos as one recording."""
        shifts = np.cumsum([(0, 0), *(part.shift[-1] for part in parts)], axis=0)
        travels = np.cumsum([0, *(part.travel[-1] for part in parts)])
        return cls(
            np.concatenate([part.time_s + start_s for part, start_s in zip(parts, starts_s, strict=False)]),
            np.concatenate([part.shift + before for part, before in zip(parts, shifts, strict=False)]),
            np.concatenate([part.travel + before for part, before in zip(parts, travels, strict=False)]),
            np.concatenate([part.colours for part in parts]),
        )

    def at(self, time_s: Floats) -> Self:
        """The motion at other times."""
        shift = np.stack([np.interp(time_s, self.time_s, axis) for axis in self.shift.T], axis=-1)
        nearest = nearest_sample(self.time_s, time_s)
        return type(self)(time_s, shift, np.interp(time_s, self.time_s, self.travel), self.colours[nearest])


def measure_motion(source: Source, *, root: Path | None = None) -> Motion:
    """The video's motion, from the cache (or the folder `root`) if it is there."""
    return Motion.of(cache.cached(source.path, EXTRACTOR, lambda: _measure(source), root=root))


def _measure(source: Source) -> cache.Features:
    import cv2

    from textlapse.video import tracking

    every_s = max(_EVERY_S, float(1 / source.fps))
    size = fit(source.size, (_SIDE_PX, _SIDE_PX))
    samples = sample_frames(source, every_s=every_s, max_gap_s=_SLACK * every_s, size=size)
    rows, before = bytearray(), None
    row = np.dtype([("time_s", "f8"), ("step", "f4", 3), ("colours", "u1", 3 * _BINS)])
    with closing(samples), progress.bar("Motion", source.duration_s) as report:
        for time_s, picture in samples:
            grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
            step = (0.0, 0.0, 0.0) if before is None else tracking.step(before, grey, _CORNERS)
            counts = [cv2.calcHist([picture], [channel], None, [_BINS], [0, 256]) for channel in range(3)]
            colours = np.cumsum(counts, axis=1).ravel() * (255 / grey.size)
            rows += np.array((time_s, step, colours.round()), row).tobytes()
            before = grey
            report(time_s)
    table = np.frombuffer(rows, row)
    return cache.Features({name: table[name].copy() for name in ("time_s", "step", "colours")})
