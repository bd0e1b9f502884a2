"""Applying `colour.to_sdr` to whole frames, fast enough for 4K.

The full mapping is a 3D table. A 4:2:0 frame has colour at a quarter of its pixels only, so the table is
looked up there alone. Brightness goes through the curve for greys at full size, and the table adds what
colour changes about it.
"""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc
from numpy.typing import NDArray

from textlapse.video.colour import BT709, Signal, to_sdr
from textlapse.video.filters import Chain

# Points along each side of the table. An odd count puts the greys on points.
_POINTS = 65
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
        self._curve, cube = _tables(signal)
        # lut3d takes RGB alone, and is vectorised for 16 bits, so the planes are passed off as that. It reads
        # its table from a file at the first frame. haldclut needs none, but FFmpeg 8.1's mixes up the planes.
        self._small_format = width, height, "gbrp16le"
        with TemporaryDirectory() as folder:
            path = Path(folder, "table.cube")
            path.write_text(cube)
            self._look_up = Chain(["lut3d=file=" + re.sub(r"(\W)", r"\\\1", str(path))])
            blank = av.VideoFrame(*self._small_format)
            for plane in _planes(blank, np.uint16):
                plane[:] = 0
            self._look_up.push(blank)

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        (frame,) = self._resize.push(frame)
        luma, blue, red = _planes(frame, np.uint16)
        small = av.VideoFrame(*self._small_format)
        small_luma, small_blue, small_red = _planes(small, np.uint16)
        np.left_shift(blue, 6, out=small_blue)
        np.left_shift(red, 6, out=small_red)
        strips = [
            (slice(top, top + _STRIP), slice(top // 2, (top + _STRIP) // 2))
            for top in range(0, frame.height, _STRIP)
        ]
        for rows, small_rows in strips:
            pairs = luma[rows][::2] + luma[rows][1::2]
            np.left_shift(pairs[:, ::2] + pairs[:, 1::2], 4, out=small_luma[small_rows])
        (mapped,) = self._look_up.push(small)
        change, blue, red = _planes(mapped, np.uint16)

        result = av.VideoFrame(frame.width, frame.height, "yuv420p")
        result.colorspace, result.color_range = BT709, ColorRange.MPEG
        result.color_trc, result.color_primaries = ColorTrc.BT709, ColorPrimaries.BT709
        new_luma, new_blue, new_red = _planes(result, np.uint8)
        for rows, small_rows in strips:
            levels = self._curve.take(luma[rows], mode="clip")
            # Multiplying a 32-bit number by this copies it into both of its 16-bit halves.
            doubled = ((change[small_rows] >> 6) * np.uint32(0x10001)).view(np.int16)
            levels[::2] += doubled
            levels[1::2] += doubled
            new_luma[rows] = levels.clip(np.int16(16 * 4), np.int16(235 * 4)) >> 2
            new_blue[small_rows], new_red[small_rows] = blue[small_rows] >> 8, red[small_rows] >> 8
        return result


def _planes(frame: av.VideoFrame, sample: type[np.unsignedinteger]) -> list[NDArray[np.unsignedinteger]]:
    return [
        np.frombuffer(cast(memoryview, plane), sample).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


@cache
def _tables(signal: Signal) -> tuple[NDArray[np.int16], str]:
    """The curve for greys, and the table as a .cube file with Cr, Y and Cb for red, green and blue."""

    def mapped(codes: NDArray[np.float32]) -> NDArray[np.floating]:
        zero, span = np.array([[64, 512, 512], [876, 896, 896]], np.float32)
        return np.asarray(to_sdr((codes - zero) / span, signal) * span + zero)

    codes = np.arange(1024, dtype=np.float32)
    curve = mapped(np.stack([codes, codes * 0 + 512, codes * 0 + 512], axis=1))[:, 0]
    points = np.linspace(0, 1024, _POINTS, dtype=np.float32)
    blue, luma, red = (axis.ravel() for axis in np.meshgrid(points, points, points, indexing="ij"))
    table = mapped(np.stack([luma, blue, red], axis=1))
    table[:, 0] += _NO_CHANGE - np.interp(luma, codes, curve)
    # Of this, 2 rounds the bits that are shifted out later, and a half the fraction below them.
    levels = np.clip(table[:, [2, 0, 1]] + 2.5, 0, 1023) / 1024
    rows = "%.4f %.4f %.4f\n" * len(levels) % tuple(levels.ravel().tolist())
    return (np.rint(curve) - _NO_CHANGE).astype(np.int16), f"LUT_3D_SIZE {_POINTS}\n{rows}"
