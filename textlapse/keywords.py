"""The keywords of the three verbs. Each is the command's option of that name, with the same default."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from fractions import Fraction
from typing import TypedDict

from textlapse.core.tracks import parse_tracks
from textlapse.pace.marks import Stretches
from textlapse.storage.files import PathLike
from textlapse.video.sound import AudioTracks


class _Common(TypedDict, total=False):
    overwrite: bool
    audio_track: AudioTracks | str
    """Counted from 1. (1, 2), "1,2" and "all" are mixed. By default the one that a player would choose."""
    subtitles: bool
    """Unless False, those in the video or beside it are used, and carried into the result."""


class Planning(_Common, total=False):
    text: str | None
    """A phrase, or steps one a line."""
    text_file: PathLike | None
    """A text or Markdown file, or a saved web page."""
    posts: PathLike | None
    """An export of a person's posts, whose interests stand in for a text."""
    length: float | str | None
    """The result's length, as seconds or as "1:30"."""
    speed: float | None
    """The length, as a speed-up."""
    max_speed: float | None
    """By default eight times the average."""
    keep: Stretches
    """To play at normal speed: "12:30-13:10" or (750, 790), or a list of such."""
    drop: Stretches
    """To leave out, written as for `keep`."""
    avoid: str | Sequence[str]
    """Phrases for what to hurry past."""
    speech: bool
    """Transcribe the sound, and use what is said."""
    scorer: str | None
    style: str
    weights: PathLike | None
    device: str


class Rendering(_Common, total=False):
    size: int | tuple[int, int] | None
    """The shorter side in pixels, or a (width, height) to fit into; by default the source's, up to 4K."""
    fps: float | Fraction | None
    """By default the source's, divided down to 60 or less."""
    quality: int
    """x264's CRF, from 1 (best) to 51; by default 21."""
    captions: bool
    """Show each step's text in the picture."""
    preview: bool
    """Make the video small and quickly: 360p, at up to 15 frames a second."""


class Making(Planning, Rendering, total=False):
    report: bool | PathLike
    """Also write a web page about the result, beside it or where named."""


def audio_tracks(options: _Common) -> AudioTracks:
    chosen = options.get("audio_track")
    return parse_tracks(chosen) if isinstance(chosen, str) else chosen


def check_keywords(verb: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse an unknown keyword at the call, as Python does for a signature that lists them."""
    for name in given:
        if name not in known:
            hint = "".join(f". Did you mean {near!r}?" for near in get_close_matches(name, known, 1))
            raise TypeError(f"{verb}() got an unexpected keyword argument {name!r}{hint}")
