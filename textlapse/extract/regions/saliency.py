"""Where the eye goes in each sampled frame: Hou and Zhang's spectral residual, drawn toward the centre."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats, Images
from textlapse.extract import cache, embeddings
from textlapse.video import Source

Map = NDArray[np.uint8]
"""MAP_PX square, from 0 to 255 at the frame's most salient place."""

MAP_PX = 32
EXTRACTOR = cache.Extractor("saliency", 2, {**embeddings.EXTRACTOR.settings, "model": "spectral residual"})

_WORKING_PX = 64
_BLUR_PX = 3.5
_FROM_CENTRE = np.linspace(-1, 1, _WORKING_PX) ** 2
# Logos, subtitles and the edges of black bars all stand out in the spectrum, and all lie near a border.
_CENTRE_BIAS = np.exp(-(_FROM_CENTRE[:, None] + _FROM_CENTRE) / (2 * 0.55**2))


def saliency_map(picture: Images) -> Map:
    """What stands out in an RGB picture, by its spectral residual."""
    import cv2

    small = cv2.resize(picture, (_WORKING_PX, _WORKING_PX), interpolation=cv2.INTER_AREA)
    planes = cv2.cvtColor(small, cv2.COLOR_RGB2Lab).astype(np.float32)
    spread = planes.std(axis=(0, 1))
    if spread.max() < 1:
        return np.zeros((MAP_PX, MAP_PX), np.uint8)
    spectrum = np.fft.fft2(planes - planes.mean(axis=(0, 1)), axes=(0, 1))
    # What rises above the neighbouring frequencies is what is unexpected in the picture.
    expected = np.exp(cv2.blur(np.log1p(np.abs(spectrum)), (3, 3)))
    surprise = np.abs(np.fft.ifft2(spectrum / expected, axes=(0, 1))) ** 2
    # The division gave every plane the same power, the noise in a colourless one too.
    heat = np.sqrt(cv2.GaussianBlur(surprise @ spread, (0, 0), _BLUR_PX)) * _CENTRE_BIAS
    heat = cv2.resize(heat, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA)
    return np.asarray(np.round(255 * heat / heat.max()), np.uint8)


def map_video(
    source: Source, *, root: Path | None = None, frames: Iterable[embeddings.Sample] | None = None
) -> Map:
    """A map for each sample of the video. `root` and `frames` are as for `embed_video`."""

    def compute() -> cache.Features:
        samples = embeddings.sample(source) if frames is None else frames
        return table([(at_s, saliency_map(picture)) for at_s, picture in samples])

    return cache.cached(source.path, EXTRACTOR, compute, root=root).columns["map"]


def table(maps: Sequence[tuple[float, Map]]) -> cache.Features:
    """Maps and their times, as the table for the cache."""
    time_s, heat = zip(*maps, strict=True)
    return cache.Features({"time_s": np.array(time_s), "map": np.stack(heat)})


def inside(picture: NDArray[np.uint8], box: Floats) -> NDArray[np.uint8]:
    """The part of a square map or picture in a box: left, top, right and bottom, from 0 to 1."""
    left, top, right, bottom = (round(edge * len(picture)) for edge in box.tolist())
    return picture[top:bottom, left:right]
