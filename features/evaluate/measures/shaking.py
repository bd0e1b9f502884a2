"""The Shaking Ratio: how far the picture's centre moves from each frame of a video to the next."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from textlapse.core.arrays import Floats
from textlapse.video import Source, probe, read_frames, to_array
from textlapse.video.tracking import Grey, moved, to_pixels

WIDTH_PX = 640
FAILED_PAIR = 50.0
_KEYPOINTS = 1000
_FEWEST_MATCHES = 8


@dataclass(frozen=True)
class Shaking:
    ratio: float
    """The mean movement, in percent of half the diagonal."""
    failed: float
    """The share of pairs with no homography. Each counts as FAILED_PAIR."""


def shaking(video: Path) -> Shaking:
    """The Shaking Ratio of a video file, over all its frames."""
    source = probe(video)
    return shaking_at(source, source.index.time_s)


def shaking_at(source: Source, time_s: Floats) -> Shaking:
    """For the frames on screen at the rising times."""
    size = WIDTH_PX, round(WIDTH_PX * source.size[1] / source.size[0] / 2) * 2
    return shaking_of(map(to_array, read_frames([source], time_s, size=size, layout="gray")))


def shaking_of(pictures: Iterable[Grey]) -> Shaking:
    """For two or more grey pictures. It shares no estimator with the stabiliser, which it is to judge."""
    orb, matcher = cv2.ORB.create(_KEYPOINTS), cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True)
    described = ((to_pixels(grey.shape), *orb.detectAndCompute(grey, None)) for grey in pictures)
    movements = []
    for (pixels, before, old), (_, after, new) in pairwise(described):
        pairs = matcher.match(old, new) if before and after else ()
        homography = None
        if len(pairs) >= _FEWEST_MATCHES:
            start = np.array([before[pair.queryIdx].pt for pair in pairs])
            end = np.array([after[pair.trainIdx].pt for pair in pairs])
            homography, _ = cv2.findHomography(start, end, cv2.RANSAC, 3.0)
        centre, unit = pixels[:2, 2], pixels[0, 0]
        movements.append(
            np.nan
            if homography is None
            else np.hypot(*(moved(np.asarray(homography, float), centre) - centre)) / unit
        )
    percent = 100 * np.array(movements)
    return Shaking(float(np.nan_to_num(percent, nan=FAILED_PAIR).mean()), float(np.isnan(percent).mean()))
