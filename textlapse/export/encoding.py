"""A user's choices for the video written, as checked options of `write_video`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from textlapse.export.video import check_options, output_fps, output_size
from textlapse.video import Source

_PREVIEW_SIDE_PX = 360
_PREVIEW_FPS = 15


def encoding(
    recording: Sequence[Source],
    size: int | tuple[int, int] | None,
    fps: float | Fraction | None,
    quality: int,
    audio_track: int | None,
    preview: bool,
) -> dict[str, Any]:
    """A preview is small and has fewer frames, unless a size or a rate is named."""
    if fps is not None and math.isfinite(fps):
        fps = _exact_rate(fps)
    if preview and size is None:
        size = min(_PREVIEW_SIDE_PX, *output_size(recording))
    if preview and fps is None:
        fps = output_fps(recording)
        fps /= math.ceil(fps / _PREVIEW_FPS)
    options: dict[str, Any] = {"size": size, "fps": fps, "crf": quality, "audio_track": audio_track}
    check_options(recording, **options)
    return options


def _exact_rate(fps: float | Fraction) -> Fraction:
    """People write 29.97 for 30000/1001."""
    rate = Fraction(fps).limit_denominator(1001)
    television = Fraction(round(rate) * 1000, 1001)
    return television if rate.denominator > 1 and abs(rate - television) < 0.005 else rate
