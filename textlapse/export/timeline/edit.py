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

from textlapse.clock import format_time
from textlapse.export.frame_times import frame_times
from textlapse.export.labels import label, result_spans
from textlapse.export.soundtrack import AUDIBLE_SPEEDS
from textlapse.export.video import output_fps, output_size
from textlapse.plans import Plan
from textlapse.relevance import Floats
from textlapse.video import Source
from textlapse.video.recording import edges_s
from textlapse.video.timecode import Timecode, read_timecode

_ROUNDING = 1e-6
# The reader's rule: a time goes to the nearer frame, and midway to the earlier one.
_NEARER_FRAMES = 0.499


@dataclass(frozen=True)
class Media:
    source: Source
    timecode: Timecode

    @property
    def name(self) -> str:
        return label(self.source.path.name)

    @cached_property
    def url(self) -> str:
        return self.source.path.resolve().as_uri()

    @property
    def frames(self) -> int:
        return max(round(self.source.duration_s * self.source.fps), 1)


@dataclass(frozen=True)
class Clip:
    media: Media
    in_frame: int
    """At the media's rate, from its first frame."""
    at_frame: int
    """At the timeline's rate, as `frames` is."""
    frames: int
    speed: float

    @property
    def audible(self) -> bool:
        return AUDIBLE_SPEEDS[0] <= self.speed <= AUDIBLE_SPEEDS[1]


@dataclass(frozen=True)
class Marker:
    at_frame: int
    text: str
    note: str


@dataclass(frozen=True)
class Edit:
    fps: Fraction
    size: tuple[int, int]
    frames: int
    media: tuple[Media, ...]
    clips: tuple[Clip, ...]
    markers: tuple[Marker, ...]


def conform(plan: Plan, recording: Sequence[Source]) -> Edit:
    fps = output_fps(recording)
    time_s, _ = frame_times(plan, recording, fps)
    media = tuple(Media(source, read_timecode(source)) for source in recording)
    clips, markers = _clips(plan, media, time_s, fps), _markers(plan, len(time_s), fps)
    return Edit(fps, output_size(recording), len(time_s), media, tuple(clips), tuple(markers))


def _clips(plan: Plan, media: Sequence[Media], time_s: Floats, fps: Fraction) -> Iterator[Clip]:
    """A clip for each run of frames with one file, one speed and no cut."""
    edge_s = np.array(edges_s([own.source for own in media]))
    rates = np.array([float(own.source.fps) for own in media])
    owner = np.searchsorted((edge_s[1:] - _NEARER_FRAMES / rates)[:-1], time_s, side="right")
    shown = np.maximum(np.floor((time_s - edge_s[owner]) * rates[owner] + _NEARER_FRAMES), 0).astype(int)

    output_s = np.arange(len(time_s)) / float(fps)
    speeds = plan.speed_at(output_s)
    jump_s = np.diff(plan.source_time(output_s)) - speeds[:-1] / float(fps)
    changes = (np.diff(owner) != 0) | (np.diff(speeds) != 0) | (np.abs(jump_s) > _ROUNDING)
    for at, until in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(time_s)]):
        own, frames, speed = media[owner[at]], until - at, float(speeds[at])
        ratio = float(own.source.fps / fps)
        first, last = (min(int(shown[frame]), own.frames - 1) for frame in (at, until - 1))
        # The video repeats a frame where the next one is cut out. A clip cannot, so it starts one sooner.
        if first and first + math.floor((frames - 1) * speed * ratio + _ROUNDING) > last:
            first -= 1
        # An editor wants media for the whole of the last hop, though only its first frame is shown.
        fastest = float((own.frames - first) / own.source.fps / (frames / fps))
        yield Clip(own, first, at, frames, min(speed, fastest))


def _markers(plan: Plan, frames: int, fps: Fraction) -> Iterator[Marker]:
    """A marker on the first frame of each step that is in the result."""
    for number, step in enumerate(plan.steps, 1):
        if starts_s := sorted(start_s for start_s, end_s in result_spans(plan, step) if start_s < end_s):
            again = f", again at {', '.join(map(format_time, starts_s[1:]))}" if starts_s[1:] else ""
            at_frame = min(math.ceil(starts_s[0] * fps - _ROUNDING), frames - 1)
            yield Marker(at_frame, label(step.text), f"Step {number}{again}")
