"""Pictures as arrays of Y, U and V, for work on them that needs no trip through RGB."""

from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from textlapse.video.colour import BT709
from textlapse.video.pictures import Picture

Planes = tuple[NDArray[Any], ...]
"""Y, U and V, the last two at half size."""


def to_planes(picture: Picture) -> Planes:
    """Views of a `yuv420p` picture from `read_frames`."""
    return tuple(
        np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in picture.planes
    )


def from_planes(planes: Planes) -> Picture:
    """Y, U and V planes as a BT.709 picture of limited range."""
    height, width = planes[0].shape
    picture = av.VideoFrame(width, height, "yuv420p")
    picture.colorspace, picture.color_range = BT709, ColorRange.MPEG
    for target, plane in zip(to_planes(picture), planes, strict=True):
        target[:] = plane
    return picture
