"""MIFF's own score, as a baseline: faces that are large and near the centre, whoever is watching."""

from functools import cache

import numpy as np
from skimage import data, feature

from textlapse.core.arrays import Floats, Images

_SHORTER_PX = 120
_SMALLEST_PX = 24


def face_score(picture: Images, aspect: float) -> float:
    """`aspect` is width over height as the picture is shown, whatever shape it was sampled in."""
    import cv2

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


@cache
def _detector() -> feature.Cascade:
    return feature.Cascade(data.lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]
