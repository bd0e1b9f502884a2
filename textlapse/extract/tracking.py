"""The camera's motion between two grey pictures, with OpenCV.

Results are in a picture's own measure: the origin at its centre, and half its diagonal as the unit.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from textlapse.relevance import Floats
from textlapse.video.threads import thread_count

Grey = NDArray[Any]

cv2.setNumThreads(thread_count())

_FEWEST_POINTS = 12
_RETURN_PX = 1.0
_STILL_PX = 0.25
_STILL_SHARE = 0.35
"""More of the picture than a logo, a clock or a bonnet takes up."""
_CELLS = 6


class Keypoints(NamedTuple):
    places_px: Floats
    descriptors: NDArray[Any] | None


def to_pixels(shape: tuple[int, ...]) -> Floats:
    """The matrix from the picture's own measure to its pixels."""
    height, width = shape[:2]
    unit = np.hypot(width, height) / 2
    return np.array([[unit, 0, (width - 1) / 2], [0, unit, (height - 1) / 2], [0, 0, 1]])


def moved(homography: Floats, points: Floats) -> Floats:
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:])


def step(before: Grey, after: Grey, corners: int) -> tuple[float, float, float]:
    """Between close frames: the centre's shift, and the flow left over once shift and turn are taken out."""
    start, end = _follow(before, after, corners, both_ways=False)
    if len(start) < _FEWEST_POINTS or _is_still(start, end, before.shape):
        return 0.0, 0.0, 0.0
    similarity, _ = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=1.5, maxIters=100)
    if similarity is None:
        return 0.0, 0.0, 0.0
    (unit, _, centre_x), (_, _, centre_y), _ = to_pixels(before.shape)
    centre = np.array([centre_x, centre_y])
    linear, shift = similarity[:, :2], similarity @ (*centre, 1) - centre
    turn = linear / max(np.hypot(*linear[0]), 1e-6)
    left_over = end - centre - shift - (start - centre) @ turn.T
    return shift[0] / unit, shift[1] / unit, float(np.median(np.hypot(*left_over.T))) / unit


def keypoints(grey: Grey, count: int) -> Keypoints:
    found, descriptors = cv2.ORB.create(count, fastThreshold=10).detectAndCompute(grey, None)
    return Keypoints(np.array([point.pt for point in found]).reshape(-1, 2), descriptors)


def match(before: Keypoints, after: Keypoints) -> Floats | None:
    """The homography in pixels that most matches agree on, or None if too few do."""
    if before.descriptors is None or after.descriptors is None:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(before.descriptors, after.descriptors)
    if len(pairs) < _FEWEST_POINTS:
        return None
    start = before.places_px[[pair.queryIdx for pair in pairs]]
    end = after.places_px[[pair.trainIdx for pair in pairs]]
    homography, agree = cv2.findHomography(start, end, cv2.RANSAC, 3.0)
    return homography if homography is not None and agree.sum() >= _FEWEST_POINTS else None


def _follow(before: Grey, after: Grey, corners: int, *, both_ways: bool) -> tuple[Floats, Floats]:
    """Corners spread over one picture, and where they are in the other, in pixels."""
    spacing_px = 0.6 * np.sqrt(before.size / corners)
    start = cv2.goodFeaturesToTrack(before, corners, 0.003, spacing_px)
    if start is None:
        return np.empty((0, 2)), np.empty((0, 2))
    settings: dict[str, Any] = {"winSize": (15, 15), "maxLevel": 3, "criteria": (3, 12, 0.03)}
    end, found, _ = cv2.calcOpticalFlowPyrLK(before, after, start, start.copy(), **settings)
    kept = found.ravel() > 0
    if both_ways:
        back, found, _ = cv2.calcOpticalFlowPyrLK(after, before, end, end.copy(), **settings)
        kept &= (found.ravel() > 0) & (np.linalg.norm(back - start, axis=-1).ravel() < _RETURN_PX)
    return start.reshape(-1, 2)[kept].astype(float), end.reshape(-1, 2)[kept].astype(float)


def _is_still(start: Floats, end: Floats, shape: tuple[int, ...]) -> bool:
    """Whether points stay put over so much of the picture that whatever moves cannot be the camera."""
    cell = (start * _CELLS // shape[1::-1]) @ (1, _CELLS)
    still = np.hypot(*(end - start).T) < _STILL_PX
    return bool(np.unique(cell[still]).size > _STILL_SHARE * np.unique(cell).size)
