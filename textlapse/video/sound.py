"""Reading a recording's sound by time, as stereo at one rate, decoding only what is asked for."""

import logging
from collections.abc import Generator, Sequence
from typing import cast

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

# A decoder needs a little sound before what is wanted, to settle.
_RUN_UP_S = 0.25
# Sound is laid end to end until its timestamps disagree by more than rounding and jitter explain.
_SLACK = round(0.03 * SAMPLE_RATE)
# How far behind the latest read another may start.
_KEPT = SAMPLE_RATE // 2


class SoundReader:
    """Reads must move forward. Where a file has no sound, or a gap in it, they give silence."""

    def __init__(self, recording: Sequence[Source], track: int | None = None) -> None:
        """`track` counts a file's sound tracks from 1. Without it, the default track is read."""
        check_track(recording, track)
        self._recording = recording
        self._tracks = [_choose_track(source, track) for source in recording]
        self._wanted_from = 0
        self._held: list[tuple[int, Samples]] = []
        self._coming = self._blocks()

    @property
    def has_sound(self) -> bool:
        return any(self._tracks)

    def read(self, start: int, count: int) -> Samples:
        """`count` samples from sample `start` of the recording's timeline."""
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


def check_track(recording: Sequence[Source], number: int | None) -> None:
    """Raise InputError unless every file with sound has this track."""
    if number is None:
        return
    if not any(source.sound_tracks for source in recording):
        raise InputError(f"{recording[0].path} has no sound: leave out the choice of audio track.")
    for source in recording:
        if (count := len(source.sound_tracks)) and not 1 <= number <= count:
            raise InputError(f"{source.path} has no audio track {number}: choose from 1 to {count}.")


def _choose_track(source: Source, number: int | None) -> SoundTrack | None:
    tracks = source.sound_tracks
    if not tracks:
        return None
    if number is None:
        number = next((place for place, track in enumerate(tracks, 1) if track.default), 1)
    track = tracks[number - 1]
    if len(tracks) > 1:
        label = f" {track.label!r}" if track.label else ""
        log.info("%s has %d audio tracks: using track %d%s.", source.path, len(tracks), number, label)
    return track
