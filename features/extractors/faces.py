"""MIFF's own score, as a baseline: faces that are large and near the centre, whoever is watching."""

import functools
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from skimage import data, feature

from features.video import Video
from textlapse.core.arrays import Floats, Images
from textlapse.extract import cache, embeddings
from textlapse.video import probe

EXTRACTOR = cache.Extractor("faces", 2, {**embeddings.EXTRACTOR.settings, "model": "LBP cascade"})
_SHORTER_PX = 120
_SMALLEST_PX = 24


def wanted(video: Video) -> bool:
    """Videos on which following a person is measured."""
    return video.medium == "video" and video.layout in ("msrvtt", "own")


def extract(video: Video, frames: Iterator[embeddings.Sample], device: str, root: Path) -> None:
    """Score the sampled frames."""

    def compute() -> cache.Features:
        width, height = probe(video.path).size
        time_s, score = np.array([(at_s, face_score(picture, width / height)) for at_s, picture in frames]).T
        return cache.Features({"time_s": time_s.copy(), "score": score.copy()})

    cache.cached(video.path, EXTRACTOR, compute, root=root)


def face_score(picture: Images, aspect: float) -> float:
    """How prominent the faces are. `aspect` is width over height as shown, whatever shape was sampled."""
    size = round(_SHORTER_PX * max(aspect, 1)), round(_SHORTER_PX / min(aspect, 1))
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    faces = _detector().detect_multi_scale(
        grey, 1.2, 1, (_SMALLEST_PX, _SMALLEST_PX), (_SHORTER_PX, _SHORTER_PX), min_neighbor_number=3
    )
    boxes = np.array([[face[key] for key in ("c", "r", "width", "height")] for face in faces], float)
    return prominence(boxes.reshape(-1, 4), size)


def prominence(boxes: Floats, size: tuple[int, int]) -> float:
    """The sum of centrality times size over boxes of left, top, width and height.

    MIFF also multiplies by the detector's confidence, which a cascade does not give.
    """
    off_centre = boxes[:, :2] + boxes[:, 2:] / 2 - np.divide(size, 2)
    centrality = np.exp(-np.square(off_centre).sum(axis=1) / (2 * (max(size) / 4) ** 2))
    return float(centrality @ boxes[:, 2] / min(size))


@functools.cache
def _detector() -> feature.Cascade:
    return feature.Cascade(data.lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]
