"""One pass over a video's packets, with no decoding: when each frame is shown and what it depends on."""

import logging
from array import array
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from textlapse import progress
from textlapse.errors import InputError
from textlapse.limits import MAX_DURATION_S
from textlapse.relevance import Floats
from textlapse.video import bitstream
from textlapse.video.bitstream import HIDDEN, KEY, LEAF, RESET
from textlapse.video.clock import Stretch, measure_rate
from textlapse.video.container import open_input, packets

log = logging.getLogger(__name__)

Ints = NDArray[np.intp]

_ROLE_READERS = {"h264": bitstream.h264_role, "hevc": bitstream.hevc_role}
# In these codecs nothing is predicted from a frame that is stored after a later one.
_PLAIN_B_FRAMES = {"mpeg1video", "mpeg2video", "mpeg4", "vc1", "wmv3"}
# In a broadcast format a longer step is a jump of the clock, not a pause. FFmpeg draws the same line.
_LONGEST_PAUSE_S = 10


@dataclass(frozen=True)
class Index:
    """Packets are numbered in file order, and frames in the order shown."""

    time_s: Floats
    """When each frame is first shown."""
    packet: Ints
    """Each frame's packet."""
    role: NDArray[np.uint8]
    """Each packet's role, in the bits of `bitstream`."""
    duration_s: float
    fps: Fraction
    stretches: tuple[Stretch, ...]
    unknown_reorder: int
    """If the file does not say in which order frames are shown, how far one may be from its packet."""

    def frame_at(self, time_s: Floats) -> Ints:
        """The frame on screen at each time; at a steady rate, the nearest."""
        after = np.searchsorted(self.time_s, time_s + 0.499 / float(self.fps), side="right")
        return np.asarray(np.maximum(after - 1, 0))

    @cached_property
    def keyframes(self) -> Ints:
        return np.flatnonzero(self.role[self.packet] & KEY)

    @cached_property
    def reference_frames(self) -> Ints:
        """The frames that must be decoded anyway on the way to a later one."""
        return np.flatnonzero(~self.role[self.packet] & LEAF)


def scan(path: Path, stream_index: int) -> Index:
    with open_input(path) as container:
        stream = cast(av.VideoStream, container.streams[stream_index])
        stamp_s, role, last_s, stretches = _read_packets(path, container, stream)
        reorder = stream.codec_context.reorder_depth
        stamped = (
            container.format.name != "avi"
            and not container.format.flags & av.format.Flags.no_timestamps.value
        )
        overtaken = stamp_s < np.maximum.accumulate(stamp_s)
        if stamped and overtaken.any():
            reorder = 0
            if stream.codec_context.name in _PLAIN_B_FRAMES:
                role[overtaken] |= LEAF
        elif reorder:
            # Frames are told apart by counting them as they come out, so none may be left out.
            stamp_s.sort()
            role &= KEY | HIDDEN
        if not stream.codec_context.reorder_depth and stream.codec_context.name not in _ROLE_READERS:
            role[role & KEY > 0] |= RESET

        first_key = int(np.argmax(role & KEY))
        if not role[first_key] & RESET or first_key:
            role[(stamp_s < stamp_s[first_key]) | (np.arange(len(role)) < first_key)] |= HIDDEN
        role[first_key] |= KEY
        shown = np.flatnonzero(~role & HIDDEN)
        if not shown.size:
            raise InputError(f"{path} holds no whole frame: use a complete copy of the video.")
        shown = shown[np.argsort(stamp_s[shown], kind="stable")]
        zero_s = float(stamp_s[shown[0]])
        time_s = stamp_s[shown] - zero_s
        fps = measure_rate(time_s, float(stream.time_base or 0), _claimed_rate(stream))
        duration_s = float(time_s[-1]) + (last_s if last_s > 1.5 / fps else float(1 / fps))
        _warn_if_cut_short(path, claimed_duration_s(container, stream), duration_s, fps)
    stretches = [replace(stretch, shift_s=stretch.shift_s - zero_s) for stretch in stretches]
    return Index(time_s, shown, role, round(duration_s, 9), fps, tuple(stretches), reorder)


def _claimed_rate(stream: av.VideoStream) -> Fraction:
    return stream.guessed_rate or stream.average_rate or Fraction(25)


def _read_packets(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> tuple[Floats, NDArray[np.uint8], float, list[Stretch]]:
    """Each packet's time, with clock jumps closed up, and role; how long the last frame lasts; the clock."""
    codec = stream.codec_context
    read_role = _ROLE_READERS.get(codec.name)
    prefix_bytes = bitstream.length_prefix_bytes(codec.name, codec.extradata)
    tick_s, period_s = float(stream.time_base or 0), float(1 / _claimed_rate(stream))
    may_jump = container.format.flags & av.format.Flags.ts_discont.value
    longest_step_s = _LONGEST_PAUSE_S if may_jump else np.inf

    times, roles, layers = array("d"), bytearray(), bytearray()
    stretches: list[Stretch] = []
    first_byte, first_s, latest_s, last_s, shift_s = 0, 0.0, -period_s, 0.0, 0.0
    order_s, cut_off = None, False
    with progress.bar("Reading", container.size or 1) as advance:
        for packet in packets(container, stream.index):
            ticks = packet.dts if packet.pts is None else packet.pts
            stamp_s = latest_s + period_s if ticks is None else ticks * tick_s
            # Decoding times only ever rise, so they show a jump that reordering would hide.
            before_s, order_s = order_s, None if packet.dts is None else packet.dts * tick_s
            if not times:
                first_s = latest_s = stamp_s
            elif None not in (before_s, order_s) and not -period_s / 2 < order_s - before_s < longest_step_s:
                stretches.append(Stretch(first_byte, first_s, latest_s, shift_s))
                shift_s += latest_s + period_s - stamp_s
                first_byte, first_s, latest_s = packet.pos or first_byte, stamp_s, stamp_s
            if stamp_s >= latest_s:
                latest_s = stamp_s
                last_s = 0 if packet.is_discard else (packet.duration or 0) * tick_s
            times.append(stamp_s + shift_s)
            if times[-1] - times[0] > MAX_DURATION_S:
                raise too_long(path)
            key = packet.is_keyframe
            role, layer = read_role(memoryview(packet), prefix_bytes, key) if read_role else (KEY * key, 0)
            roles.append(role | HIDDEN * packet.is_discard)
            layers.append(layer)
            cut_off = packet.is_corrupt
            if key:
                advance(packet.pos or 0)
    if not times:
        raise InputError(f"{path} holds no whole frame: use a complete copy of the video.")
    roles[-1] |= HIDDEN * cut_off
    role_array, layer_array = np.array(roles, np.uint8), np.array(layers)
    role_array[layer_array < layer_array.max()] &= ~np.uint8(LEAF)
    return np.array(times), role_array, last_s, [*stretches, Stretch(first_byte, first_s, latest_s, shift_s)]


def claimed_duration_s(container: InputContainer, stream: av.VideoStream) -> float:
    """The picture's length as the header states it, or 0 where a header is only a guess."""
    tick_s = float(stream.time_base or 0)
    if container.format.name == "avi":
        return stream.frames * tick_s
    if "mp4" in container.format.name:
        return (stream.duration or 0) * tick_s
    if "matroska" in container.format.name:
        try:
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
        except (KeyError, ValueError):
            return 0
        return hours * 3600 + minutes * 60 + seconds - (stream.start_time or 0) * tick_s
    return 0


def too_long(path: Path) -> InputError:
    return InputError(f"{path} lasts more than {MAX_DURATION_S // 3600} hours: split it into shorter videos.")


def _warn_if_cut_short(path: Path, claimed_s: float, duration_s: float, fps: Fraction) -> None:
    if claimed_s - duration_s > max(0.5, 3 / fps):
        log.warning(
            "%s is cut short or damaged: using the %.1f s that can be read, of %.1f s.",
            *(path, duration_s, claimed_s),
        )
