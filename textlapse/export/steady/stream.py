"""Stabilising in one pass: measure each frame against the one before, look a little ahead, and warp."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

import cv2
import numpy as np

from textlapse.core.arrays import Floats
from textlapse.export.steady import camera
from textlapse.export.steady.bars import Bars
from textlapse.video import tracking
from textlapse.video.pictures import fit
from textlapse.video.planes import Planes

# Frames held at once, and how many of them are let go before the path is planned again.
_HELD = 44
_RELEASED = 14
_SIDE_PX = 480


class _Frame(NamedTuple):
    planes: Planes
    shot: int
    bars: Bars
    link: Floats
    """The homography from the frame before, if that is of the same shot."""


def steadied(pictures: Iterable[Planes]) -> Iterator[Planes]:
    """Yield each picture, seen through a smoothly moving window. Each shot has a path of its own."""
    for _, shot in groupby(_linked(pictures), lambda frame: frame.shot):
        yield from _steadied_shot(shot)


def _linked(pictures: Iterable[Planes]) -> Iterator[_Frame]:
    shot, bars, before = 0, Bars(0, 0), None
    for planes in pictures:
        own, link = Bars.of(planes), None
        if before and own.cover(bars):
            link = tracking.link(before, view := _view(planes, bars))
        if link is None:
            shot, bars, link, view = shot + 1, own, np.eye(3), _view(planes, own)
        before = view
        yield _Frame(planes, shot, bars, link)


def _view(planes: Planes, bars: Bars) -> tracking.View:
    luma = bars.inside(planes)[0]
    size = fit((luma.shape[1], luma.shape[0]), (_SIDE_PX, _SIDE_PX))
    return tracking.View(cv2.resize(luma, size, interpolation=cv2.INTER_AREA))


def _steadied_shot(frames: Iterator[_Frame]) -> Iterator[Planes]:
    held = list(islice(frames, _HELD))
    height, width = held[0].bars.inside(held[0].planes)[0].shape
    corner = np.array([width - 1, height - 1]) / np.hypot(width, height)
    # The last two windows shown, and the link between them, give the next ones their place and speed.
    settled: Floats = np.empty((0, len(camera.MOVES)))
    links_before: list[Floats] = []
    while held:
        links = [*links_before, *(frame.link for frame in held)]
        windows = camera.windows(links[1:], settled, corner)
        count = _RELEASED if len(held) == _HELD else len(held)
        for window in windows[:count]:
            yield _warped(held.pop(0), window)
        links_before = links[: len(settled) + count][-2:]
        settled = windows[:count][-2:]
        held += islice(frames, _RELEASED)


def _warped(frame: _Frame, window: Floats) -> Planes:
    if np.abs(window).max() < 3 * camera.SLACK:
        return frame.planes
    homography = camera.as_homography(window)
    planes = tuple(plane.copy() for plane in frame.planes)
    for inside in frame.bars.inside(planes):
        pixels = tracking.to_pixels(inside.shape)
        inside[:] = tracking.looked_through(inside, pixels @ homography @ np.linalg.inv(pixels))
    return planes
