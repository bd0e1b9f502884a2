"""Stabilising in one pass: measure each frame against the one before, look a little ahead, and warp."""

from collections.abc import Generator, Iterable, Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from textlapse.export.steady import camera
from textlapse.extract import tracking
from textlapse.relevance import Floats
from textlapse.video.pictures import fit

Planes = tuple[NDArray[Any], ...]
"""A picture's Y, U and V, the last two at half size."""

# Frames held at once, and how many of them are let go before the path is planned again.
_HELD = 44
_RELEASED = 14
_SIDE_PX = 480
_KEYPOINTS = 400


class _Frame(NamedTuple):
    planes: Planes
    shot: int
    link: Floats
    """The homography from the frame before, if that is of the same shot."""


def steadied(pictures: Iterable[Planes]) -> Generator[Planes]:
    """Yield each picture, seen through a smoothly moving window. Each shot has a path of its own."""
    for _, shot in groupby(_linked(pictures), lambda frame: frame.shot):
        yield from _steadied_shot(shot)


def _linked(pictures: Iterable[Planes]) -> Iterator[_Frame]:
    shot, before = 0, None
    for planes in pictures:
        size = fit(planes[0].shape[::-1], (_SIDE_PX, _SIDE_PX))
        grey = cv2.resize(planes[0], size, interpolation=cv2.INTER_AREA)
        features = tracking.keypoints(grey, _KEYPOINTS)
        link = None if before is None else tracking.link(before[0], grey, (before[1], features))
        shot += link is None
        before = grey, features
        yield _Frame(planes, shot, np.eye(3) if link is None else link)


def _steadied_shot(frames: Iterator[_Frame]) -> Iterator[Planes]:
    held = list(islice(frames, _HELD))
    height, width = held[0].planes[0].shape
    corner = np.array([width - 1, height - 1]) / np.hypot(width, height)
    # The last two windows shown, and the link between them, give the next ones their place and speed.
    settled, links_before = np.empty((0, len(camera.MOVES))), []
    while held:
        links = [*links_before, *(frame.link for frame in held)]
        windows = camera.windows(links[1:], settled, corner)
        count = _RELEASED if len(held) == _HELD else len(held)
        for window in windows[:count]:
            yield _warped(held.pop(0).planes, window)
        links_before = links[: len(settled) + count][-2:]
        settled = windows[:count][-2:]
        held += islice(frames, _RELEASED)


def _warped(planes: Planes, window: Floats) -> Planes:
    if np.abs(window).max() < 3 * camera.SLACK:
        return planes
    homography = camera.as_homography(window)

    def warp(plane: NDArray[Any]) -> NDArray[Any]:
        pixels = tracking.to_pixels(plane.shape)
        return tracking.looked_through(plane, pixels @ homography @ np.linalg.inv(pixels))

    return tuple(map(warp, planes))
