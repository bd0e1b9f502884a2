"""Applying `colour.to_sdr` to whole frames, fast enough for 4K.

The full mapping is a 3D table. A 4:2:0 frame has colour at a quarter of its pixels only, so the table is
looked up there alone. Brightness goes through the curve for greys at full size, and the table adds what
colour changes about it.
"""

from functools import cache
from typing import cast

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc
from numpy.typing import NDArray

from textlapse.video.colour import BT709, Signal, to_sdr
from textlapse.video.filters import Chain

# A Hald table of level n has n * n points a side. An odd count puts the greys on points.
_LEVEL = 9
# Rows worked on at a time, few enough to stay in the processor's cache.
_STRIP = 32
# The table's change of brightness is stored above this, since it may be negative.
_NO_CHANGE = 512


class ToneMap:
    """Turns frames of one kind into 8-bit BT.709, at `size` rounded up to even."""

    def __init__(self, signal: Signal, size: tuple[int, int]) -> None:
        width, height = ((side + 1) // 2 for side in size)
        matrix = "bt709" if signal.matrix == BT709 else "bt2020"
        scale = f"scale={width * 2}:{height * 2}:flags=bicubic:out_color_matrix={matrix}:out_range=tv"
        self._resize = Chain([scale, "format=yuv420p10le"])
        self._curve, table = _tables(signal)
        # The table filter takes RGB alone, so the planes are passed off as that.
        self._look_up = Chain(["haldclut=clut=first"], second_input=_hald_picture(table))
        self._count = 0

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        (frame,) = self._resize.push(frame)
        luma, blue, red = _planes(frame, np.uint16)
        small = av.VideoFrame(frame.width // 2, frame.height // 2, "gbrp10le")
        small.pts = self._count = self._count + 1
        small_luma, small_blue, small_red = _planes(small, np.uint16)
        small_blue[:], small_red[:] = blue, red
        strips = [
            (slice(top, top + _STRIP), slice(top // 2, (top + _STRIP) // 2))
            for top in range(0, frame.height, _STRIP)
        ]
        for rows, small_rows in strips:
            pairs = luma[rows][::2] + luma[rows][1::2]
            np.right_shift(pairs[:, ::2] + pairs[:, 1::2] + 2, 2, out=small_luma[small_rows])
        (mapped,) = self._look_up.push(small)
        change, blue, red = _planes(mapped, np.uint16)

        result = av.VideoFrame(frame.width, frame.height, "yuv420p")
        result.colorspace, result.color_range = BT709, ColorRange.MPEG
        result.color_trc, result.color_primaries = ColorTrc.BT709, ColorPrimaries.BT709
        new_luma, new_blue, new_red = _planes(result, np.uint8)
        for rows, small_rows in strips:
            levels = self._curve.take(luma[rows], mode="clip")
            # Multiplying a 32-bit number by this copies it into both of its 16-bit halves.
            doubled = (change[small_rows] * np.uint32(0x10001)).view(np.int16)
            levels[::2] += doubled
            levels[1::2] += doubled
            new_luma[rows] = levels.clip(np.int16(16 * 4), np.int16(235 * 4)) >> 2
            new_blue[small_rows], new_red[small_rows] = blue[small_rows] >> 2, red[small_rows] >> 2
        return result


def _planes(frame: av.VideoFrame, sample: type[np.unsignedinteger]) -> list[NDArray[np.unsignedinteger]]:
    return [
        np.frombuffer(cast(memoryview, plane), sample).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


@cache
def _tables(signal: Signal) -> tuple[NDArray[np.int16], NDArray[np.uint16]]:
    """The curve for greys, and the table's planes: the change of Y, then Cb and Cr."""

    def mapped(codes: NDArray[np.float32]) -> NDArray[np.floating]:
        zero, span = np.array([[64, 512, 512], [876, 896, 896]], np.float32)
        return np.asarray(to_sdr((codes - zero) / span, signal) * span + zero)

    codes = np.arange(1024, dtype=np.float32)
    curve = mapped(np.stack([codes, codes * 0 + 512, codes * 0 + 512], axis=1))[:, 0]
    points = np.linspace(0, 1023, _LEVEL**2, dtype=np.float32)
    blue, luma, red = (axis.ravel() for axis in np.meshgrid(points, points, points, indexing="ij"))
    table = mapped(np.stack([luma, blue, red], axis=1))
    table[:, 0] += _NO_CHANGE - np.interp(luma, codes, curve)
    # The 2 rounds the bits that are shifted out later.
    levels = np.rint(np.clip(table + 2, 0, 1023)).astype(np.uint16)
    return (np.rint(curve) - _NO_CHANGE).astype(np.int16), levels.T.reshape(3, _LEVEL**3, _LEVEL**3)


def _hald_picture(table: NDArray[np.uint16]) -> av.VideoFrame:
    picture = av.VideoFrame(_LEVEL**3, _LEVEL**3, "gbrp10le")
    for plane, levels in zip(_planes(picture, np.uint16), table, strict=True):
        plane[:] = levels
    return picture
