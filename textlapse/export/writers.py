"""What writes a plan to a file: chosen by the file's name, with the user's options checked beforehand."""

import logging
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from textlapse.core.defaults import CRF, PREVIEW_FPS, PREVIEW_SIDE_PX
from textlapse.core.plan import Plan
from textlapse.export.video import check_options, write_video
from textlapse.storage.outputs import VIDEO_SUFFIXES
from textlapse.video import AudioTracks, Source
from textlapse.video.output import output_fps, output_size
from textlapse.video.sound import check_track

_log = logging.getLogger(__name__)

# By module and function, since each needs a library that nothing else should wait for.
_DOCUMENTS = {
    ".html": ("report", "write_report"),
    ".otio": ("timeline", "write_otio"),
    ".fcpxml": ("timeline", "write_fcpxml"),
}
SUFFIXES = (*VIDEO_SUFFIXES, *_DOCUMENTS)


class VideoOptions(NamedTuple):
    """The options that only a video has, by the names of their keywords. None is the default."""

    size: int | tuple[int, int] | None = None
    fps: float | Fraction | None = None
    quality: int | None = None
    captions: bool = False
    preview: bool = False


def is_video(output: Path) -> bool:
    """Whether it is neither a report nor a timeline."""
    return output.suffix.lower() not in _DOCUMENTS


def shows_frames(output: Path) -> bool:
    """Whether writing it decodes the sources."""
    return is_video(output) or _DOCUMENTS[output.suffix.lower()][0] != "timeline"


def chosen_fps(output: Path, recording: Sequence[Source], video: VideoOptions) -> Fraction | None:
    """The frame rate that the options give a video. None leaves the default."""
    return _encoding(recording, video)["fps"] if is_video(output) else None


def writer(
    output: Path, recording: Sequence[Source], audio_track: AudioTracks, video: VideoOptions
) -> Callable[[Plan], None]:
    """Refuse what cannot be written, before there is a plan. `output` ends in one of SUFFIXES."""
    if is_video(output):
        encoding = {**_encoding(recording, video), "audio_track": audio_track}
        check_options(recording, **encoding)
        return partial(write_video, target=output, recording=recording, captions=video.captions, **encoding)

    check_track(recording, audio_track)
    if idle := [f"--{name}" for name, value in video._asdict().items() if value]:
        _log.warning("%s is not a video, so it is not changed by %s.", output, " or ".join(idle))
    module, function = _DOCUMENTS[output.suffix.lower()]
    write = getattr(import_module(f"textlapse.export.{module}"), function)
    # A timeline points at whole files, with all their tracks.
    sound = {"audio_track": audio_track} if module == "report" else {}
    return partial(write, target=output, recording=recording, **sound)


def _encoding(recording: Sequence[Source], video: VideoOptions) -> dict[str, Any]:
    """A preview is small and has fewer frames, unless a size or a rate is named."""
    size, fps = video.size, video.fps
    if fps is not None and math.isfinite(fps):
        fps = _exact_rate(fps)
    if video.preview and size is None:
        size = min(PREVIEW_SIDE_PX, *output_size(recording))
    if video.preview and fps is None:
        fps = output_fps(recording)
        fps /= math.ceil(fps / PREVIEW_FPS)
    return {"size": size, "fps": fps, "crf": CRF if video.quality is None else video.quality}


def _exact_rate(fps: float | Fraction) -> Fraction:
    """People write 29.97 for 30000/1001."""
    rate = Fraction(fps).limit_denominator(1001)
    television = Fraction(round(rate) * 1000, 1001)
    return television if rate.denominator > 1 and abs(rate - television) < 0.005 else rate
