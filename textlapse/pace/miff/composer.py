"""A score over time into the segments of a plan: levels, rates, a schedule, a path."""

import math
from collections.abc import Callable

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.motion import Motion
from textlapse.pace.miff.path import FrameFeatures, Frames, shortest_path
from textlapse.pace.miff.segmentation import levels
from textlapse.pace.miff.speeds import rates
from textlapse.pace.target import Target

RAMP_S = 0.4
"""Output seconds over which one rate gives way to the next."""


def compose(
    relevance: Relevance,
    target: Target,
    motion: Motion | None = None,
    *,
    fps: float = 30.0,
    spread: float = math.inf,
    picture_at: Callable[[Floats], Frames] | None = None,
) -> tuple[Segment, ...]:
    """Choose frames by `relevance.score` and, if it is given, by the camera's motion.

    Args:
        fps: The output's frame rate, and that of the grid on which frames are chosen.
        spread: No skip is more than this many times longer or shorter than the average.
        picture_at: Which picture is on screen at each time, so that none is chosen twice.
    """
    duration_s = relevance.duration_s
    speed = duration_s / target.length_s
    shortest = max(math.ceil(speed / spread - 1e-9), 1)
    longest = math.floor(min(speed * spread, target.max_speed, duration_s * fps) + 1e-9)
    if not shortest < speed < longest or target.length_s * fps < 3:
        return target.evenly(duration_s)
    time_s = np.arange(math.ceil(duration_s * fps - 1e-6)) / fps
    score = np.interp(time_s, relevance.time_s, relevance.score)
    level = levels(score, fps)
    rate = rates(level, speed, slowest=shortest, fastest=longest)
    schedule = _schedule(rate[level], duration_s * fps, target.length_s * fps, round(RAMP_S * fps / 2))
    features = FrameFeatures(score, motion and motion.at(time_s), picture_at(time_s) if picture_at else None)
    return segments_of(shortest_path(schedule, features, shortest, longest), fps, duration_s, target.length_s)


def segments_of(frames: Frames, fps: float, duration_s: float, length_s: float) -> tuple[Segment, ...]:
    """A segment for each run of equal skips, and one that shows the last frame until `length_s` is up."""
    skips = np.diff(frames)
    firsts = np.flatnonzero(np.diff(skips, prepend=0))
    edges_s = (frames[[*firsts, -1]] / fps).tolist()
    speed = (duration_s - edges_s[-1]) / (length_s - len(skips) / fps)
    edges_s.append(duration_s)
    return tuple(map(Segment, edges_s, edges_s[1:], [*skips[firsts].astype(float).tolist(), float(speed)]))


def _schedule(rate: Floats, span: float, length: float, reach: int) -> Floats:
    """Where each frame of an output `length` frames long falls in a source of `span`, to a fraction."""
    count = round(length)
    edges = np.linspace(0, span, len(rate) + 1)
    places = np.interp(np.arange(count), np.append(0, np.cumsum(np.diff(edges) / rate)), edges)
    window = np.hanning(2 * reach + 3)[1:-1]
    # Mirrored ends keep the sum of the skips.
    skips = np.convolve(np.pad(np.diff(places), reach, "symmetric"), window / window.sum(), "valid")
    # Every output frame leaves enough of the source to play the rest at normal speed.
    return np.asarray(
        np.minimum(np.append(0, np.cumsum(skips)), math.floor(span - length) + np.arange(count))
    )
