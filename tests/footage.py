"""Footage from a made-up camera over a made-up landscape, for the tests of motion and steadiness."""

from fractions import Fraction

import cv2
import numpy as np

from textlapse.video import write_mp4

SIZE = (320, 180)


def landscape(seed=0):
    """Detail at every scale, and nowhere near black."""
    random = np.random.default_rng(seed)
    layers = [cv2.resize(random.random((side, side)), (1024, 1024)) for side in (12, 40, 120, 260)]
    return np.clip(140 + 130 * (sum(layers) - 2), 70, 230).astype(np.uint8)


def filmed(poses, seed=0):
    """A grey picture for each pose of the camera: pixels right, pixels down and degrees of roll."""
    land = landscape(seed)
    for x, y, roll in poses:
        matrix = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), roll, 1)
        matrix[:, 2] += (200 + x, 400 + y)
        yield cv2.warpAffine(land, matrix, SIZE, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)


def shaky(count, seed=0, size=1.0):
    """The poses of a camera in a walker's hand, at 30 frames a second."""
    random = np.random.default_rng(seed)
    beats = np.arange(count)[:, None, None] * random.uniform(0.15, 0.45, (3, 2)) + random.uniform(
        0, 6, (3, 2)
    )
    return np.sin(beats).sum(axis=2) * (5, 3, 0.7) * size


def write(path, greys):
    write_mp4(path, (np.dstack([grey] * 3) for grey in greys), size=SIZE, fps=Fraction(30))
    return path
