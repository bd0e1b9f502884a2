"""A plan in whole frames, as every editor needs it.

Clips are cut from the list of frames that the rendered video has. So the lengths agree, a segment too
short to hold a frame makes no clip, and rounding in one clip cannot move the next.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from textlapse.core.arrays import Floats, Ints
from textlapse.core.plan import Plan
from textlapse.core.times import format_time
from textlapse.export.cuts import ROUNDING_S, Uncut, with_stand_ins
from textlapse.export.frame_times import output_times
from textlapse.export.labels import doubt, label, result_spans
from textlapse.export.soundtrack import AUDIBLE_SPEEDS
from textlapse.video import Source
from textlapse.video.frames import frame_table
from textlapse.video.index import NEARER_FRAMES
from textlapse.video.output import output_fps, output_size
from textlapse.video.recording import edges_s
from textlapse.video.timecode import Timecode, read_timecode

_ROUNDING = 1e-6
# Matroska rounds a frame's time to this.
_TICK_S = 0.001


@dataclass(frozen=True)
class Media:
    """A source file, as an editor sees it."""

    source: Source
    timecode: Timecode

    @property
    def name(self) -> str:
        """The file's name, safe to show."""
        return label(self.source.path.name)

    @cached_property
    def url(self) -> str:
        """Its absolute `file:` address."""
        return self.source.path.resolve().as_uri()

    @property
    def frames(self) -> int:
        """Its length, at its nominal rate."""
        return max(round(self.source.duration_s * self.source.fps), 1)


@dataclass(frozen=True)
class Clip:
    """An editor's clip: frames of one file at one speed."""

    media: Media
    in_frame: int
    """At the media's rate, from its first frame."""
    at_frame: int
    """At the timeline's rate, as `frames` is."""
    frames: int
    speed: float
    filler: bool = False
    """It only fills the last frame or so before a cut."""

    @property
    def audible(self) -> bool:
        """Whether its sound is on."""
        return not self.filler and AUDIBLE_SPEEDS[0] <= self.speed <= AUDIBLE_SPEEDS[1]


@dataclass(frozen=True, order=True)
class Marker:
    """A label on one frame of the timeline."""

    at_frame: int
    text: str
    note: str
    unsure: bool


@dataclass(frozen=True)
class Edit:
    """A timeline, in neither file format yet."""

    fps: Fraction
    size: tuple[int, int]
    frames: int
    media: tuple[Media, ...]
    """The files that the clips use, each once."""
    clips: tuple[Clip, ...]
    markers: tuple[Marker, ...]
    """In order of time."""


def conform(plan: Plan, recording: Sequence[Source]) -> Edit:
    """Turn a plan's segments into clips and its steps into markers."""
    fps = output_fps(recording)
    output_s = output_times(plan, fps)
    media = tuple(Media(source, read_timecode(source)) for source in recording)
    clips = tuple(_clips(plan, _Reel(media), output_s, fps))
    used = tuple(dict.fromkeys(clip.media for clip in clips))
    markers = () if plan.personal else tuple(sorted(_markers(plan, len(output_s), fps)))
    return Edit(fps, output_size(recording), len(output_s), used, clips, markers)


class _Reel:
    """The files end to end, in frames as an editor counts them: at each file's nominal rate."""

    def __init__(self, media: Sequence[Media]) -> None:
        self.media = media
        self.starts = np.cumsum([0, *(own.frames for own in media)])
        self._recording = [own.source for own in media]
        self._edges_s = np.array(edges_s(self._recording))
        self._rates = np.array([*(float(source.fps) for source in self._recording), 0])

    def place(self, time_s: Floats) -> Floats:
        """Each of the recording's times in frames, to a fraction."""
        own = np.maximum(np.searchsorted(self._edges_s, time_s, side="right") - 1, 0)
        into = (time_s - self._edges_s[own]) * self._rates[own]
        return np.asarray(np.minimum(self.starts[own] + into, self.starts.take(own + 1, mode="clip")))

    def frames(self, uncut: Uncut) -> tuple[Ints, Ints]:
        """The first and last frame that lie wholly inside each stretch: a clip takes their sound too."""
        taken_s, period_s = frame_table(self._recording)
        shown_from_s = taken_s[uncut.frames(taken_s, period_s)[0]] - _TICK_S / 2
        first = np.ceil(self.place(np.maximum(uncut.start_s, shown_from_s) - ROUNDING_S))
        last = np.floor(self.place(uncut.end_s + ROUNDING_S)) - 1
        return with_stand_ins(first.astype(np.intp), last.astype(np.intp))


def _clips(plan: Plan, reel: _Reel, output_s: Floats, fps: Fraction) -> Iterator[Clip]:
    """A clip for each run of frames with one file, one speed and no cut."""
    time_s, speeds, uncut = plan.source_time(output_s), plan.speed_at(output_s), Uncut.of(plan)
    stretch = uncut.holding(time_s)
    lowest, highest = (frame[stretch] for frame in reel.frames(uncut))
    shown = np.clip(np.floor(reel.place(time_s) + NEARER_FRAMES).astype(np.intp), lowest, highest)
    owner = np.searchsorted(reel.starts, shown, side="right") - 1
    shown, lowest, highest = (frame - reel.starts[owner] for frame in (shown, lowest, highest))

    jump_s = np.diff(time_s) - speeds[:-1] / float(fps)
    changes = np.diff([owner, stretch, speeds]).any(axis=0) | (np.abs(jump_s) > _ROUNDING)
    for at, until in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(time_s)]):
        own, speed = reel.media[owner[at]], float(speeds[at])
        ratio = float(own.source.fps / fps)
        first, end = int(shown[at]), min(int(highest[at]) + 1, own.frames)
        if speed == 1 and first > max(lowest[at], 0) and first + (until - at) * ratio > end + _ROUNDING:
            first -= 1
        # An editor plays the whole of the last hop, though only its first frame is shown. Before a cut, a hop
        # that does not fit becomes a clip of its own. At the end of a file, the whole clip slows down.
        fitting = math.floor((end - first) / (speed * ratio) + _ROUNDING)
        starts = [at] if end == own.frames else [at, *range(at + max(fitting, 1), until)]
        for start, stop in pairwise([*starts, until]):
            filler = start > at
            first = int(shown[start]) if filler else first
            fastest = (end - first) / ratio / (stop - start)
            yield Clip(own, first, start, stop - start, speed if speed < fastest + 1e-9 else fastest, filler)


def _markers(plan: Plan, frames: int, fps: Fraction) -> Iterator[Marker]:
    """A marker on the first frame of each step that is in the result."""
    for number, step in enumerate(plan.steps, 1):
        if starts_s := sorted(start_s for start_s, end_s in result_spans(plan, step) if start_s < end_s):
            again = f", again at {', '.join(map(format_time, starts_s[1:]))}" if starts_s[1:] else ""
            at_frame = min(math.ceil(starts_s[0] * fps - _ROUNDING), frames - 1)
            unsure = f", unsure ({doubt(step)})" if step.unsure else ""
            yield Marker(at_frame, label(step.text), f"Step {number}{unsure}{again}", step.unsure)
