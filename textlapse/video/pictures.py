"""Making decoded frames fit to show: progressive, upright, SDR, BT.709 and of one size."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, TypeAlias

import av
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from textlapse.video.decoding import Decoded
from textlapse.video.filters import Chain, kind
from textlapse.video.source import Orientation, Source

Picture: TypeAlias = av.VideoFrame
"""A picture that other packages pass on as it is, or open with `to_array`."""

Layout = Literal["yuv420p", "rgb24", "gray"]

# FFmpeg's numbers for colour matrices.
RGB, BT709, UNTAGGED, BT601, BT2020 = 0, 1, 2, 6, 9
_SCALABLE_MATRICES = {BT709, 4, 5, BT601, 7, BT2020}


def to_array(picture: Picture) -> NDArray[np.uint8]:
    """A grey picture as (height, width), and any other as RGB (height, width, 3)."""
    layout = "gray" if picture.format.name == "gray" else "rgb24"
    return np.ascontiguousarray(picture.to_ndarray(format=layout), np.uint8)


def fit(shape: tuple[int, int], box: tuple[int, int]) -> tuple[int, int]:
    """The largest even size of the given shape inside a box."""
    scale = min(box[0] / shape[0], box[1] / shape[1])
    width, height = (
        max(min(round(side * scale / 2), room // 2), 1) * 2 for side, room in zip(shape, box, strict=True)
    )
    return width, height


def presented(
    source: Source, frames: Iterable[Decoded], size: tuple[int, int], layout: Layout, *, stretch: bool
) -> Iterator[Picture]:
    """Yield a picture for each frame. One of another shape gets black bars, unless it may be stretched."""
    for (_, pixel_aspect), alike in groupby(frames, lambda item: (kind(_tagged(item.frame)), item[1])):
        chain = None
        for frame in _progressive(item.frame for item in alike):
            if chain is None:
                inner = fit(source.shown_size((frame.width, frame.height), pixel_aspect), size)
                # Rounding to even sizes leaves slivers, which are better filled than barred.
                if stretch or max(size[0] - inner[0], size[1] - inner[1]) <= 4:
                    inner = size
                chain = Chain(frame, _filters(source.orientation, inner, size, layout))
            yield from chain.push(frame)


def _tagged(frame: av.VideoFrame) -> av.VideoFrame:
    """Fill in missing colour tags as players do."""
    if frame.format.is_rgb or frame.format.has_palette:
        frame.colorspace, frame.color_range = RGB, ColorRange.JPEG
        return frame
    if frame.colorspace not in _SCALABLE_MATRICES:
        high_definition = frame.width >= 1280 or frame.height > 576
        frame.colorspace = BT709 if high_definition else BT601
    if frame.color_range == ColorRange.UNSPECIFIED:
        full = frame.format.name.startswith(("yuvj", "gray", "ya", "mono"))
        frame.color_range = ColorRange.JPEG if full else ColorRange.MPEG
    return frame


def _progressive(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Deinterlace the frames that need it.

    The filter compares each frame with the chosen ones around it. At low speed those are its true
    neighbours; at high speed they differ wherever anything moves, and there it keeps to one field.
    """
    for interlaced, run in groupby(frames, lambda frame: frame.interlaced_frame and frame.height >= 8):
        if not interlaced:
            yield from run
            continue
        chain = None
        for frame in run:
            chain = chain or Chain(frame, ["bwdif=mode=send_frame", f"format={frame.format.name}"])
            yield from chain.push(frame)
        if chain:
            yield from chain.push(None)


def _filters(turn: Orientation, inner: tuple[int, int], size: tuple[int, int], layout: Layout) -> list[str]:
    width, height = inner[::-1] if turn.transposed else inner
    colour = "out_color_matrix=bt709:out_range=tv" if layout == "yuv420p" else "out_range=pc"
    flags = "bicubic" if layout == "yuv420p" else "bicubic+accurate_rnd+full_chroma_int"
    # The scaler passes a frame through untouched when it has nothing to do.
    filters = [f"scale={width}:{height}:flags={flags}:{colour}", f"format={layout}"]
    filters += ["transpose=cclock_flip"] * turn.transposed + ["hflip"] * turn.flip_x + ["vflip"] * turn.flip_y
    if inner != size:
        filters.append(f"pad={size[0]}:{size[1]}:-1:-1")
    return filters
