"""The size and the frame rate at which a recording is written."""

import math
from collections.abc import Sequence
from fractions import Fraction

from textlapse.core.limits import MAX_SIDE_PX
from textlapse.errors import InputError
from textlapse.video import Source
from textlapse.video.pictures import fit

_LARGEST_DEFAULT = (4096, 2160)
_FASTEST_DEFAULT_FPS = 60
_SLIDE_SHOW_FPS = 10


def output_size(recording: Sequence[Source], size: int | tuple[int, int] | None = None) -> tuple[int, int]:
    """An even size in the shape of the recording's largest picture."""
    width, height = shape = max((source.size for source in recording), key=math.prod)
    if size is None:
        most_x, most_y = _LARGEST_DEFAULT if width >= height else _LARGEST_DEFAULT[::-1]
        if width <= most_x and height <= most_y:
            return max(width // 2, 1) * 2, max(height // 2, 1) * 2
        return fit(shape, (most_x, most_y))
    if isinstance(size, int):
        longer = round(size * max(shape) / min(shape)) + 1
        box = (longer, size) if width >= height else (size, longer)
    else:
        box = size
    if min(box) < 2 or max(fitted := fit(shape, box)) > MAX_SIDE_PX:
        raise InputError(
            f"A size of {size} cannot be written: keep each side from 2 to {MAX_SIDE_PX} pixels."
        )
    return fitted


def output_fps(recording: Sequence[Source]) -> Fraction:
    """The rate of the longest file, divided by a whole number down to 60 or less.

    A slide show gives way to any other file, and by itself is multiplied up so that the length can be met.
    """
    fps = max(recording, key=lambda source: (source.fps >= 1, source.duration_s)).fps
    if fps < 1:
        return fps * math.ceil(_SLIDE_SHOW_FPS / fps)
    return fps / math.ceil(fps / _FASTEST_DEFAULT_FPS)
