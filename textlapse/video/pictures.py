"""Making decoded frames fit to show: progressive, upright, SDR, BT.709 and of one size."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc
from numpy.typing import NDArray

from textlapse.video.alpha import over_black
from textlapse.video.colour import (
    BT470,
    BT601,
    BT709,
    BT2020,
    FCC,
    HDR_TRANSFERS,
    RGB,
    SMPTE240,
    Signal,
    wide_signal,
)
from textlapse.video.crop import Crop
from textlapse.video.filters import Chain
from textlapse.video.source import Orientation, Source
from textlapse.video.spool import Decoded
from textlapse.video.tonemap import ToneMap

Picture: TypeAlias = av.VideoFrame
"""A picture that other packages pass on as it is, or open with `to_array`."""

Layout = Literal["yuv420p", "rgb24", "gray"]

_SCALABLE_MATRICES = {BT709, FCC, BT470, BT601, SMPTE240, BT2020}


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
    for kind, alike in groupby(_visible(source, frames), _kind):
        inner = fit(source.shown_size(kind.size, kind.pixel_aspect), size)
        # Rounding to even sizes leaves slivers, which are better filled than barred.
        if stretch or max(size[0] - inner[0], size[1] - inner[1]) <= 4:
            inner = size
        unturned = (inner[1], inner[0]) if source.orientation.transposed else inner
        bars = [] if inner == size else [f"pad={size[0]}:{size[1]}:-1:-1"]
        chain = Chain([*_scaling(kind, unturned, layout), *_turning(source.orientation), *bars])
        tone_map = ToneMap(kind.signal, min(unturned, kind.size)) if kind.signal else None
        for frame in _progressive(_retagged(decoded.frame, kind) for decoded in alike):
            yield from chain.push(tone_map(frame) if tone_map else frame)


def _visible(source: Source, frames: Iterable[Decoded]) -> Iterator[Decoded]:
    """Each frame without what a player hides: cropped edges, and the colour under transparent pixels.

    This comes first, since any later filter would mix the hidden pixels into their neighbours.
    """
    for kind, alike in groupby(frames, _kind):
        layout = av.VideoFormat(kind.layout)
        crop = source.crop if kind.size == source.stored_size else Crop()
        filters = [*over_black(layout), *crop.filters(kind.size, layout)]
        if not filters:
            yield from alike
            continue
        chain = Chain(filters)
        for decoded in alike:
            (frame,) = chain.push(_retagged(decoded.frame, kind))
            yield decoded._replace(frame=frame)


class _Kind(NamedTuple):
    """What must stay the same for frames to share filters."""

    size: tuple[int, int]
    pixel_aspect: Fraction
    layout: str
    matrix: int
    range: int
    signal: Signal | None


def _kind(decoded: Decoded) -> _Kind:
    """Missing colour tags are filled in as players do it."""
    frame = decoded.frame
    layout, matrix, levels = frame.format.name, frame.colorspace, frame.color_range
    grey = layout.startswith(("gray", "ya", "mono"))
    if frame.format.is_rgb or frame.format.has_palette:
        matrix, levels = RGB, ColorRange.JPEG
    elif grey:
        matrix = BT601  # The scaler takes grey for this, whatever the tag.
    elif matrix not in _SCALABLE_MATRICES:
        high_definition = frame.width >= 1280 or frame.height > 576
        matrix = BT2020 if frame.color_trc in HDR_TRANSFERS else BT709 if high_definition else BT601
    if levels == ColorRange.UNSPECIFIED:
        levels = ColorRange.JPEG if grey or layout.startswith("yuvj") else ColorRange.MPEG
    signal = wide_signal(matrix, frame.color_trc, frame.color_primaries)
    return _Kind((frame.width, frame.height), decoded.pixel_aspect, layout, matrix, levels, signal)


def _retagged(frame: av.VideoFrame, kind: _Kind) -> av.VideoFrame:
    """The frame, which is changed in place, with the tags that the scaler should go by."""
    frame.colorspace, frame.color_range = kind.matrix, kind.range
    if kind.signal is None:
        # The scaler refuses some values that real files carry.
        frame.color_trc, frame.color_primaries = ColorTrc.BT709, ColorPrimaries.BT709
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
        chain = Chain(["bwdif=mode=send_frame"])
        for number, frame in enumerate(run):
            frame.pts = number
            yield from chain.push(frame)
        yield from chain.finish()


def _scaling(kind: _Kind, size: tuple[int, int], layout: Layout) -> list[str]:
    """The scaler passes a frame through untouched when it has nothing to do."""
    scale = f"scale={size[0]}:{size[1]}:flags=bicubic"
    if layout != "yuv420p":
        return [f"{scale}+accurate_rnd+full_chroma_int:out_range=pc", f"format={layout}"]
    if kind.signal or kind.matrix in (RGB, BT709):
        return [f"{scale}:out_color_matrix=bt709:out_range=tv", "format=yuv420p"]
    # The scaler would change the matrix by way of RGB, which is slower and darkens the picture.
    return [
        f"{scale}:out_color_matrix={kind.matrix}:out_range=tv",
        "format=yuv420p",
        "colorspace=all=bt709:fast=1",
    ]


def _turning(turn: Orientation) -> list[str]:
    if turn.transposed:
        return [f"transpose={turn.flip_x + 2 * turn.flip_y}"]
    return ["hflip"] * turn.flip_x + ["vflip"] * turn.flip_y
