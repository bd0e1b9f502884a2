"""Reading pictures by time."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textlapse.core.arrays import Floats, Ints
from textlapse.core.threads import ahead
from textlapse.video.decoding import decode
from textlapse.video.picking import pick_near, pick_samples
from textlapse.video.pictures import Layout, Picture, presented, to_array
from textlapse.video.recording import edges_s
from textlapse.video.source import Source

# How much finished picture may wait for the reader: enough to ride out a batch of model work.
_WAITING_PIXELS = 12_000_000
_MOST_WAITING = 64


def read_frames(
    recording: Sequence[Source],
    time_s: ArrayLike,
    *,
    size: tuple[int, int],
    tolerance_s: ArrayLike = 0.0,
    layout: Layout = "yuv420p",
) -> Generator[Picture]:
    """Yield an upright SDR picture of `size` for each of the rising times on the recording's timeline.

    With no tolerance it is the frame on screen then. With one, for all times or for each, it may be a
    frame that far away which is cheaper to decode. A file of another shape gets black bars.
    """
    times = np.asarray(time_s, float)
    if (np.diff(times) < -1e-9).any():
        raise ValueError("time_s must not fall")
    tolerances = np.broadcast_to(np.asarray(tolerance_s, float), times.shape)

    def pictures() -> Generator[Picture]:
        for source, start_s, own in _shares(recording, times):
            if own.start < own.stop:
                picks = pick_near(source.index, times[own] - start_s, tolerances[own])
                yield from _pictures(source, picks, size, layout, sampling=False)

    return ahead(pictures(), _depth(size))


def frames_at(recording: Sequence[Source], time_s: Floats) -> Ints:
    """The frame on screen at each of the rising times, counted through the whole recording."""
    frames, before = np.empty(len(time_s), np.intp), 0
    for source, start_s, own in _shares(recording, time_s):
        frames[own] = before + source.index.frame_at(time_s[own] - start_s)
        before += len(source.index.time_s)
    return frames


def frame_table(recording: Sequence[Source]) -> tuple[Floats, Floats]:
    """When each frame of the recording starts and the last one ends, and each frame's nominal length."""
    *starts_s, end_s = edges_s(recording)
    own_s = [source.index.time_s + start_s for source, start_s in zip(recording, starts_s, strict=True)]
    periods_s = [float(1 / source.fps) for source in recording]
    return np.concatenate([*own_s, [end_s]]), np.repeat(periods_s, list(map(len, own_s)))


def _shares(recording: Sequence[Source], time_s: Floats) -> Iterator[tuple[Source, float, slice]]:
    """Each file, its start on the recording's timeline, and which of the rising times it shows."""
    starts_s = edges_s(recording)[:-1]
    joins_s = [at_s + source.index.handover_s[-1] for source, at_s in zip(recording, starts_s, strict=True)]
    bounds = [0, *np.searchsorted(time_s, joins_s[:-1]).tolist(), len(time_s)]
    return zip(recording, starts_s, map(slice, bounds, bounds[1:]), strict=True)


def sample_frames(
    source: Source, *, every_s: float, max_gap_s: float, size: tuple[int, int]
) -> Generator[tuple[float, NDArray[np.uint8]]]:
    """Yield times about `every_s` apart, each with its upright SDR RGB picture scaled to exactly `size`.

    Samples are up to `max_gap_s` apart where that lets keyframes serve, which costs far less.
    """
    if min(every_s, max_gap_s) <= 0:
        raise ValueError("every_s and max_gap_s must be above 0")
    times, picks = pick_samples(source.index, every_s, max_gap_s)
    with closing(ahead(_pictures(source, picks, size, "rgb24", sampling=True), _depth(size))) as pictures:
        yield from zip(times, map(to_array, pictures), strict=True)


def _pictures(
    source: Source, picks: Ints, size: tuple[int, int], layout: Layout, *, sampling: bool
) -> Generator[Picture]:
    frames, repeats = np.unique(picks, return_counts=True)
    # Between far keyframes the small errors of rough decoding would add up, and waypoints must be exact.
    rough = sampling and math.prod(source.size) >= 9 * math.prod(size) and not source.index.waypoints.size
    decoded = decode(source, frames, rough=rough, set_aside=sampling)
    pictures = presented(source, decoded, size, layout, stretch=sampling)
    for picture, count in zip(pictures, repeats.tolist(), strict=True):
        yield from repeat(picture, count)


def _depth(size: tuple[int, int]) -> int:
    return min(max(_WAITING_PIXELS // (size[0] * size[1]), 2), _MOST_WAITING)
