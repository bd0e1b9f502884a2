"""The camera's motion between two grey pictures, with OpenCV.

Results are in a picture's own measure: the origin at its centre, and half its diagonal as the unit.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.core.threads import thread_count

Grey = NDArray[Any]

cv2.setNumThreads(thread_count())

_FEWEST_POINTS = 12
_RETURN_PX = 1.0
_STILL_PX = 0.25
_STILL_SHARE = 0.35
"""More of the picture than a logo, a clock or a bonnet takes up."""
_CELLS = 6
_KEYPOINTS = 400
_LEAST_SIDE_PX = 64
_LINK_CORNERS = 200
_FIT_ROUNDS = 6
_FIT_SCALE = 0.008
# What a fit pays for stretch, shear and keystone. It settles them where the points are too close to.
_DISTORTIONS = np.array([[1, 0, 0, 0, -1, 0, 0, 0], [0, 1, 0, 1, 0, 0, 0, 0], *np.eye(8)[6:]])
_STIFFNESS = 0.05 * _DISTORTIONS.T @ _DISTORTIONS
_MOST_CHANGE = 0.6
"""A homography with an entry this far from the identity's is a chance match, or too big a hop to steady."""


@dataclass(frozen=True)
class View:
    """A grey picture, whose ORB keypoints are found when first needed."""

    grey: Grey

    @cached_property
    def keypoints(self) -> tuple[Floats, NDArray[Any]]:
        """Their places in pixels, and their descriptors."""
        found, descriptors = cv2.ORB.create(_KEYPOINTS, fastThreshold=10).detectAndCompute(self.grey, None)
        return np.array([point.pt for point in found]), descriptors


def to_pixels(shape: tuple[int, ...]) -> Floats:
    """The matrix from the picture's own measure to its pixels."""
    height, width = shape[:2]
    unit = np.hypot(width, height) / 2
    return np.array([[unit, 0, (width - 1) / 2], [0, unit, (height - 1) / 2], [0, 0, 1]])


def moved(homography: Floats, points: Floats) -> Floats:
    """The points after the homography."""
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:])


def looked_through(grey: Grey, homography: Floats) -> Grey:
    """The picture whose pixel p is `grey`'s pixel `moved(homography, p)`."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(
        grey, homography, grey.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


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


def link(old: View, new: View) -> Floats | None:
    """The homography between frames that may be far apart, or None if they do not show the same place."""
    before, after = old.grey, new.grey
    if _is_still(*_follow(before, after, _LINK_CORNERS // 2, both_ways=False), before.shape):
        return np.eye(3)
    # Matching reaches across the picture but is coarse; tracking from there is finer than a pixel.
    rough = _match(old, new)
    start, end = _follow(before, looked_through(after, rough), _LINK_CORNERS, both_ways=True)
    end = moved(rough, end)
    inside = ((end >= 0) & (end < before.shape[::-1])).all(axis=1)
    if inside.sum() < _FEWEST_POINTS:
        return None
    own = np.linalg.inv(pixels := to_pixels(before.shape))
    start, end = moved(own, start[inside]), moved(own, end[inside])
    homography = _fit(start, end, own @ rough @ pixels)
    agree = np.hypot(*(moved(homography, start) - end).T) < _FIT_SCALE
    sound = agree.sum() >= _FEWEST_POINTS and np.abs(homography - np.eye(3)).max() < _MOST_CHANGE
    return homography if sound else None


def _match(old: View, new: View) -> Floats:
    """The homography in pixels that most matches agree on, or the identity if too few do."""
    if min(old.grey.shape) < _LEAST_SIDE_PX:
        return np.eye(3)
    (start, before), (end, after) = old.keypoints, new.keypoints
    if min(len(start), len(end)) < _FEWEST_POINTS:
        return np.eye(3)
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(before, after)
    if len(pairs) < _FEWEST_POINTS:
        return np.eye(3)
    start, end = start[[pair.queryIdx for pair in pairs]], end[[pair.trainIdx for pair in pairs]]
    homography, agree = cv2.findHomography(start, end, cv2.RANSAC, 3.0)
    return np.eye(3) if homography is None or agree.sum() < _FEWEST_POINTS else homography.astype(float)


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


def _fit(start: Floats, end: Floats, guess: Floats) -> Floats:
    """The homography for the pairs of points, reweighted so that what moves by itself counts for little.

    RANSAC would pick one plane of a deep scene, and another one for the next pair, and the picture would
    jerk between them. This fit heeds every depth, so it changes smoothly.
    """
    (x, y), (u, v), one, zero = start.T, end.T, np.ones(len(start)), np.zeros(len(start))
    terms = np.r_[
        np.c_[x, y, one, zero, zero, zero, -u * x, -u * y], np.c_[zero, zero, zero, x, y, one, -v * x, -v * y]
    ]
    homography = guess
    for _ in range(_FIT_ROUNDS):
        miss = np.hypot(*(moved(homography, start) - end).T)
        weighted = terms.T / np.tile(1 + (miss / _FIT_SCALE) ** 2, 2)
        solution = np.linalg.solve(weighted @ terms + _STIFFNESS, weighted @ np.r_[u, v])
        homography = np.append(solution, 1).reshape(3, 3)
    return homography
