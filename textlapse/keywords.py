"""Every option, declared once: as a keyword of the verbs, an option of the command and a column of a batch.

To add one, declare it in the class of the verbs that take it, and read it in `textlapse.api`. The order
here is that of `--help`, which loads this module, so it imports nothing heavy.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict

from textlapse.core import defaults
from textlapse.core.options import Option, parse_tracks, rate, size, speed
from textlapse.core.times import parse_time
from textlapse.methods import DEVICES, SCORERS, STYLES
from textlapse.storage.files import PathLike

_Stretches = str | tuple[float, float] | Iterable[str | tuple[float, float]]

_text = partial(Option, group="what to slow down for", one_of="text")
_pace = partial(Option, group="how short", numeric=True)
_control = partial(Option, group="control (each may be repeated)", default=())
_method = partial(Option, group="method")
_video = partial(Option, group="the video written")


class Common(TypedDict, total=False):
    """The keywords of every verb."""

    audio_track: Annotated[
        int | Sequence[int] | str | None,
        Option("from 1; 1,2 or all to mix; default: the one a player picks", "N", parse_tracks),
    ]
    subtitles: Annotated[bool, Option("neither use nor write subtitles, nor listen unasked", default=True)]
    """Unless False, those in the video or beside it are used, and carried into the result."""
    overwrite: Annotated[bool, Option("replace an output that exists", default=False)]


class Planning(Common, total=False):
    """The keywords of `plan`."""

    text: Annotated[str | None, _text("a phrase, or steps one a line")]
    text_file: Annotated[PathLike | None, _text("text, Markdown or a saved web page", "FILE", Path)]
    posts: Annotated[PathLike | None, _text("your posts: an X, Mastodon or Bluesky export", "FILE", Path)]

    length: Annotated[
        float | str | None, _pace("of the result: 90, 90s, 2m or 1:30", "TIME", parse_time, one_of="length")
    ]
    speed: Annotated[float | None, _pace("the average speed-up", "N", speed, one_of="length")]
    max_speed: Annotated[
        float | None, _pace(f"default: {defaults.TOP_SPEED_OVER_AVERAGE:g} times the average", "N", speed)
    ]

    keep: Annotated[_Stretches, _control("play 12:30-13:10 at normal speed", "FROM-TO", numeric=True)]
    """As "12:30-13:10" or (750, 790), or a list of such. So is `drop`."""
    drop: Annotated[_Stretches, _control("leave a stretch out", "FROM-TO", numeric=True)]
    avoid: Annotated[str | Sequence[str], _control("hurry past whatever matches", "TEXT")]

    scorer: Annotated[
        str | None,
        _method(
            "default: clip, or highlight with no text; vdan-s and vdan-m need --weights", choices=SCORERS
        ),
    ]
    style: Annotated[str, _method(f"default: {defaults.STYLE}", choices=STYLES, default=defaults.STYLE)]
    weights: Annotated[PathLike | None, _method("from the pipeline, for a trained scorer", "PATH", Path)]
    speech: Annotated[
        bool | None,
        _method(
            "transcribe all the sound, or none; default: talk that has no subtitles, to find a text's steps",
            negatable=True,
        ),
    ]
    """Only True also writes what was heard, as subtitles."""
    device: Annotated[str, _method(f"default: {defaults.DEVICE}", choices=DEVICES, default=defaults.DEVICE)]


class Rendering(Common, total=False):
    """The keywords of `render`."""

    size: Annotated[
        int | tuple[int, int] | None,
        _video("720, or 1280x720 to fit into; default: the source's, up to 4K", parse=size, numeric=True),
    ]
    """The shorter side in pixels, or a (width, height) to fit into."""
    fps: Annotated[
        float | Fraction | None,
        _video("default: the source's, divided down to 60 or less", "RATE", rate, numeric=True),
    ]
    quality: Annotated[
        int | None, _video(f"from 1 (best) to 51; default: {defaults.CRF}", "CRF", int, numeric=True)
    ]
    preview: Annotated[
        bool,
        _video(
            f"small and quick: {defaults.PREVIEW_SIDE_PX}p, up to {defaults.PREVIEW_FPS} fps", default=False
        ),
    ]
    captions: Annotated[bool, _video("show each step's text in the picture", default=False)]


class Making(Planning, Rendering, total=False):
    """The keywords of `make`."""

    report: Annotated[bool | PathLike, Option("also write a web page about it", "FILE.html", default=False)]
    """True puts it beside the result."""
