"""What writes a plan to a file: chosen by the file's name, with the user's options checked beforehand."""

import logging
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from textlapse.core.plan import Plan
from textlapse.export.video import check_options, write_video
from textlapse.keywords import Rendering, audio_tracks
from textlapse.storage.outputs import VIDEO_SUFFIXES
from textlapse.video import Source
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
_FOR_VIDEO = ("size", "fps", "quality", "captions", "preview")
_PREVIEW_SIDE_PX = 360
_PREVIEW_FPS = 15


def shows_frames(output: Path) -> bool:
    return _DOCUMENTS.get(output.suffix.lower(), ("video",))[0] != "timeline"


def chosen_fps(output: Path, recording: Sequence[Source], options: Rendering) -> Fraction | None:
    """The frame rate that the options give a video. None leaves the default."""
    return None if output.suffix.lower() in _DOCUMENTS else _encoding(recording, options)["fps"]


def writer(output: Path, recording: Sequence[Source], options: Rendering) -> Callable[[Plan], None]:
    """Refuse what cannot be written, before there is a plan. `output` ends in one of SUFFIXES."""
    audio_track = audio_tracks(options)
    if output.suffix.lower() not in _DOCUMENTS:
        encoding = _encoding(recording, options)
        check_options(recording, **encoding)
        captions = options.get("captions", False)
        return partial(write_video, target=output, recording=recording, captions=captions, **encoding)

    check_track(recording, audio_track)
    if idle := [f"--{name}" for name in _FOR_VIDEO if options.get(name)]:
        _log.warning("%s is not a video, so it is not changed by %s.", output, " or ".join(idle))
    module, function = _DOCUMENTS[output.suffix.lower()]
    write = getattr(import_module(f"textlapse.export.{module}"), function)
    # A timeline points at whole files, with all their tracks.
    sound = {"audio_track": audio_track} if module == "report" else {}
    return partial(write, target=output, recording=recording, **sound)


def _encoding(recording: Sequence[Source], options: Rendering) -> dict[str, Any]:
    """A preview is small and has fewer frames, unless a size or a rate is named."""
    size, fps = options.get("size"), options.get("fps")
    if fps is not None and math.isfinite(fps):
        fps = _exact_rate(fps)
    if options.get("preview") and size is None:
        size = min(_PREVIEW_SIDE_PX, *output_size(recording))
    if options.get("preview") and fps is None:
        fps = output_fps(recording)
        fps /= math.ceil(fps / _PREVIEW_FPS)
    quality = {"crf": options["quality"]} if "quality" in options else {}
    return {"size": size, "fps": fps, "audio_track": audio_tracks(options), **quality}


def _exact_rate(fps: float | Fraction) -> Fraction:
    """People write 29.97 for 30000/1001."""
    rate = Fraction(fps).limit_denominator(1001)
    television = Fraction(round(rate) * 1000, 1001)
    return television if rate.denominator > 1 and abs(rate - television) < 0.005 else rate
