"""Reading a recording's sound by time, as stereo at one rate, decoding only what is asked for."""

import logging
from collections.abc import Generator, Sequence
from itertools import zip_longest
from numbers import Integral
from typing import Any, Literal, TypeAlias, cast

import av
import numpy as np
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.video.clock import shift_at
from textlapse.video.container import open_input, packets
from textlapse.video.recording import edges_s
from textlapse.video.source import SoundTrack, Source

log = logging.getLogger(__name__)

SAMPLE_RATE = 48_000

Samples = NDArray[np.float32]
"""Shaped (2, samples), from -1 to 1."""

AudioTracks: TypeAlias = int | Sequence[int] | Literal["all"] | None
"""Which of each file's sound tracks to read, counted from 1. Several are mixed. None is a player's choice."""

# A decoder needs a little sound before what is wanted, to settle.
_RUN_UP_S = 0.25
# Sound is laid end to end until its timestamps disagree by more than rounding and jitter explain.
_SLACK = round(0.03 * SAMPLE_RATE)
# How far behind the latest read another may start.
_KEPT = SAMPLE_RATE // 2
# A mix peaks at this, which leaves room for an encoder's overshoot. Its gain moves over so many samples.
_CEILING, _EASING = 0.89, SAMPLE_RATE // 40


class SoundReader:
    """Reads must move forward. Where a file has no sound, or a gap in it, they give silence."""

    def __init__(self, recording: Sequence[Source], track: AudioTracks = None) -> None:
        check_track(recording, track)
        chosen = [chosen_tracks(source, track) for source in recording]
        if track is None:
            _announce(recording, chosen)
        # The first track of each file makes one layer, the second ones another, and so on.
        self._layers = [_Layer(recording, tracks) for tracks in zip_longest(*chosen)]

    @property
    def has_sound(self) -> bool:
        return bool(self._layers)

    def read(self, start: int, count: int) -> Samples:
        """`count` samples from sample `start` of the recording's timeline."""
        if not self._layers:
            return np.zeros((2, count), np.float32)
        if len(self._layers) == 1:
            return self._layers[0].read(start, count)
        around = [layer.read(start - _EASING, count + 2 * _EASING) for layer in self._layers]
        return _limited(np.sum(around, axis=0))[:, _EASING:-_EASING]

    def close(self) -> None:
        """Release the files that are open."""
        for layer in self._layers:
            layer.close()


def _limited(mix: Samples) -> Samples:
    """Turn a mix down around the peaks that would clip, and leave the rest at its own level."""
    peaks = np.abs(np.nan_to_num(mix)).max(axis=0)
    if peaks.max() <= _CEILING:
        return mix
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    gain = minimum_filter1d(_CEILING / np.maximum(peaks, _CEILING), _EASING + 1)
    return np.asarray(mix * uniform_filter1d(gain, _EASING + 1), np.float32)


class _Layer:
    """One track, or none, of each file. Only the file being read is open."""

    def __init__(self, recording: Sequence[Source], tracks: Sequence[SoundTrack | None]) -> None:
        self._recording = recording
        self._tracks = tracks
        self._wanted_from = 0
        self._held: list[tuple[int, Samples]] = []
        self._coming = self._blocks()

    def read(self, start: int, count: int) -> Samples:
        self._wanted_from = start
        self._held = [(at, block) for at, block in self._held if at + block.shape[1] > start - _KEPT]
        while not self._held or self._held[-1][0] + self._held[-1][1].shape[1] < start + count:
            if (coming := next(self._coming, None)) is None:
                break
            self._held.append(coming)
        samples = np.zeros((2, count), np.float32)
        for at, block in self._held:
            low, high = max(at, start), min(at + block.shape[1], start + count)
            if low < high:
                samples[:, low - start : high - start] = block[:, low - at : high - at]
        return samples

    def close(self) -> None:
        self._coming.close()

    def _blocks(self) -> Generator[tuple[int, Samples]]:
        edges = [round(edge_s * SAMPLE_RATE) for edge_s in edges_s(self._recording)]
        for source, track, first, end in zip(self._recording, self._tracks, edges, edges[1:], strict=False):
            if track is None or end <= self._wanted_from:
                continue
            for at, block in self._file_blocks(source, track, first):
                if max(at, self._wanted_from - _KEPT) >= end:
                    break
                early = max(first - at, 0)
                yield at + early, block[:, early : end - at]

    def _file_blocks(self, source: Source, track: SoundTrack, first: int) -> Generator[tuple[int, Samples]]:
        with open_input(source.path) as container:
            stream = cast(av.AudioStream, container.streams[track.stream_index])
            tick_s = float(stream.time_base or 0)
            resampler, kind = None, None
            byte, end_s, at, damaged = 0, 0.0, 0, 0
            for packet in packets(container, stream.index):
                byte = packet.pos or byte
                shift_s, start_s = 0.0, end_s
                if packet.pts is not None:
                    shift_s = shift_at(source.index.stretches, byte, packet.pts * tick_s)
                    start_s = packet.pts * tick_s + shift_s
                end_s = start_s + (packet.duration or 0) * tick_s
                if packet.pts is not None and first + (end_s + _RUN_UP_S) * SAMPLE_RATE < self._wanted_from:
                    resampler = None
                    continue
                try:
                    frames = stream.codec_context.decode(packet)
                except av.FFmpegError:
                    damaged += 1
                    if damaged == 2:  # A capture that starts within a packet has one.
                        log.warning("%s has damaged sound near %.1f s, left silent.", source.path, start_s)
                    continue
                for frame in frames:
                    stamp_s = start_s if frame.pts is None else frame.pts * tick_s + shift_s
                    due = first + round(stamp_s * SAMPLE_RATE)
                    frame_kind = frame.format.name, frame.layout.name, frame.sample_rate, shift_s
                    if resampler is None or frame_kind != kind or abs(due - at) > _SLACK:
                        # Mono goes to both sides at full level, where FFmpeg's upmix would lower it.
                        layout = "mono" if frame.layout.nb_channels == 1 else "stereo"
                        resampler, kind, at = av.AudioResampler("fltp", layout, SAMPLE_RATE), frame_kind, due
                    start_s = stamp_s + frame.samples / frame.sample_rate
                    end_s = max(end_s, start_s)
                    for resampled in resampler.resample(frame):
                        yield at, cast(Samples, resampled.to_ndarray())
                        at += resampled.samples


def check_track(recording: Sequence[Source], choice: AudioTracks) -> None:
    """Raise InputError unless every file with sound has the chosen tracks."""
    if choice is None or choice == "all":
        return
    if not any(source.sound_tracks for source in recording):
        raise InputError(f"{recording[0].path} has no sound: leave out the choice of audio track.")
    for source in recording:
        chosen_tracks(source, choice)


def chosen_tracks(source: Source, choice: AudioTracks) -> tuple[SoundTrack, ...]:
    """Each once, in the file's order."""
    tracks = source.sound_tracks
    if not tracks or choice == "all":
        return tracks
    if choice is None:
        return (next((track for track in tracks if track.default), tracks[0]),)
    numbers: list[Any] = list(choice) if isinstance(choice, Sequence) else [choice]
    if not numbers or not all(isinstance(number, Integral) for number in numbers):
        raise InputError(f'{choice!r} is no choice of audio track: give a number, several, or "all".')
    for number in numbers:
        if not 1 <= number <= len(tracks):
            raise InputError(f"{source.path} has no audio track {number}: choose from 1 to {len(tracks)}.")
    return tuple(track for number, track in enumerate(tracks, 1) if number in numbers)


def name_tracks(source: Source, tracks: Sequence[SoundTrack]) -> str:
    """For messages: "track 1 and track 2 'Mic'"."""
    return " and ".join(
        f"track {number} {track.label!r}" if track.label else f"track {number}"
        for number, track in enumerate(source.sound_tracks, 1)
        if track in tracks
    )


def _announce(recording: Sequence[Source], chosen: Sequence[Sequence[SoundTrack]]) -> None:
    """Tell of tracks that are left out, once for all the files that are alike."""
    told = set()
    for source, tracks in zip(recording, chosen, strict=True):
        if len(tracks) < len(source.sound_tracks) and source.sound_tracks not in told:
            told.add(source.sound_tracks)
            log.info(
                "%s has %d audio tracks: using %s. --audio-track all, or 1,2, mixes them.",
                *(source.path, len(source.sound_tracks), name_tracks(source, tracks)),
            )
