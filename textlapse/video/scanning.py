"""Indexing a video in one pass over its packets, with no decoding."""

import logging
from array import array
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from numpy.typing import NDArray

from textlapse import progress
from textlapse.core.arrays import Floats
from textlapse.core.limits import MAX_DURATION_S
from textlapse.errors import InputError
from textlapse.video import bitstream
from textlapse.video.alpha import alpha_is_key, has_alpha_beside
from textlapse.video.bitstream import HIDDEN, KEY, LEAF, RESET, SECOND_FIELD, SETUP
from textlapse.video.clock import Clock, measure_rate
from textlapse.video.container import fraction, open_input, packets
from textlapse.video.index import Index

log = logging.getLogger(__name__)

_ROLE_READERS = {"h264": bitstream.h264_role, "hevc": bitstream.hevc_role}
# In these codecs nothing is predicted from a frame that is stored after a later one.
_PLAIN_B_FRAMES = {"mpeg1video", "mpeg2video", "mpeg4", "vc1", "wmv3"}
# In a broadcast format a longer step is a jump of the clock, not a pause. FFmpeg draws the same line.
_LONGEST_PAUSE_S = 10


class _Packets(NamedTuple):
    time_s: Floats
    role: NDArray[np.uint8]
    last_frame_s: float
    """How long the last frame lasts, or 0 if the file does not say."""
    clock: Clock
    cut_off: bool
    """The file ends inside a frame."""


def scan(path: Path, stream_index: int, interlaced: bool) -> Index:
    """The index of one video stream."""
    with open_input(path) as container:
        stream = cast(av.VideoStream, container.streams[stream_index])
        read = _read_packets(path, container, stream, interlaced)
        unknown_reorder = _settle_roles(read, stream.codec_context, _stores_show_times(container))
        shown = np.flatnonzero(~read.role & HIDDEN)
        if not shown.size:
            raise _no_frame(path)
        shown = shown[np.argsort(read.time_s[shown], kind="stable")]
        zero_s = float(read.time_s[shown[0]])
        time_s = read.time_s[shown] - zero_s
        fps = measure_rate(time_s, float(stream.time_base or 0), _claimed_rate(stream))
        last_frame_s = read.last_frame_s if read.last_frame_s > 1.5 / fps else float(1 / fps)
        duration_s = round(float(time_s[-1]) + last_frame_s, 9)
        _warn_if_cut_short(path, claimed_duration_s(container, stream, zero_s), duration_s, fps, read.cut_off)
    return Index(time_s, shown, read.role, duration_s, fps, read.clock.stretches(zero_s), unknown_reorder)


def _read_packets(
    path: Path, container: InputContainer, stream: av.VideoStream, interlaced: bool
) -> _Packets:
    codec = stream.codec_context
    read_role = _ROLE_READERS.get(codec.name)
    prefix_bytes = bitstream.length_prefix_bytes(codec.name, codec.extradata)
    tick_s = float(stream.time_base or 0)
    # Where a file has none, FFmpeg makes up show times, and makes them well for simple codecs only.
    use_show_times = _stores_show_times(container) or codec.name in _PLAIN_B_FRAMES
    # Camcorders and broadcasts store H.264 fields as packets of their own, which last half a frame.
    coded_rate = fraction(codec.framerate)
    field_s = 0.75 / coded_rate if interlaced and codec.name == "h264" and coded_rate else 0
    alpha_beside = has_alpha_beside(stream)
    may_jump = _has(container, Flags.ts_discont)
    clock = Clock(
        float(1 / (coded_rate if field_s else _claimed_rate(stream))),
        _LONGEST_PAUSE_S if may_jump else np.inf,
    )

    times, roles, layers = array("d"), bytearray(), bytearray()
    last, half_done, cut_off = (-np.inf, 0.0), False, False
    with progress.bar("Reading", container.size or 1) as advance:
        for packet in packets(container, stream.index, warn=not claimed_duration_s(container, stream)):
            key, lasts_s = packet.is_keyframe, (packet.duration or 0) * tick_s
            key = key and (not alpha_beside or alpha_is_key(packet, codec.name))
            role, layer = read_role(memoryview(packet), prefix_bytes, key) if read_role else (KEY * key, 0)
            if half_done and not role & RESET:
                half_done, role, time_s = False, SECOND_FIELD | HIDDEN | roles[-1] & LEAF, times[-1]
            else:
                half_done = 0 < lasts_s < field_s
                decode_s = None if packet.dts is None else packet.dts * tick_s
                stamp_s = packet.pts * tick_s if packet.pts is not None and use_show_times else decode_s
                time_s = clock.place(stamp_s, decode_s, packet.pos)
            times.append(time_s)
            new_settings = key and packet.has_sidedata("new_extradata")
            roles.append(role | HIDDEN * packet.is_discard | SETUP * new_settings)
            layers.append(layer)
            cut_off = packet.is_corrupt
            if not roles[-1] & HIDDEN:
                last = max(last, (time_s, lasts_s))
            if time_s - times[0] > MAX_DURATION_S:
                raise too_long(path)
            if key:
                advance(packet.pos or 0)
    if not times:
        raise _no_frame(path)
    roles[-1] |= HIDDEN * cut_off
    all_roles = np.array(roles, np.uint8)
    all_roles[np.array(layers) < max(layers)] &= ~np.uint8(LEAF)
    return _Packets(np.array(times), all_roles, last[1], clock, cut_off)


def _settle_roles(read: _Packets, codec: av.VideoCodecContext, stores_show_times: bool) -> int:
    """Add to the roles what only the whole stream shows, and return `Index.unknown_reorder`."""
    time_s, role = read.time_s, read.role
    first_key = int(np.argmax(role & KEY))
    role[:first_key] |= HIDDEN
    if not role[first_key] & RESET:
        role[time_s < time_s[first_key]] |= HIDDEN

    reorder = codec.reorder_depth
    overtaken = time_s < np.maximum.accumulate(time_s)
    if stores_show_times and codec.name in _PLAIN_B_FRAMES:
        role[overtaken] |= LEAF
        reorder = 0
    elif stores_show_times and overtaken.any():
        reorder = 0
    elif reorder:
        # Frames will be told apart by counting them as they come out, so none may be left out, and
        # the count must start at a keyframe whose place is known.
        role &= ~np.uint8(LEAF)
        if not stores_show_times and codec.name in _ROLE_READERS:
            role[role & RESET == 0] &= ~np.uint8(KEY)
    elif codec.name not in _ROLE_READERS:
        role[role & KEY > 0] |= RESET
    role[first_key] |= KEY
    return reorder


def _stores_show_times(container: InputContainer) -> bool:
    return container.format.name != "avi" and not _has(container, Flags.no_timestamps)


def _has(container: InputContainer, flag: Flags) -> bool:
    return bool(container.format.flags & int(flag.value))


def _claimed_rate(stream: av.VideoStream) -> Fraction:
    return fraction(stream.guessed_rate or stream.average_rate) or Fraction(25)


def _no_frame(path: Path) -> InputError:
    return InputError(f"{path} holds no whole frame: use a complete copy of the video.")


def claimed_duration_s(container: InputContainer, stream: av.VideoStream, first_s: float = 0) -> float:
    """The picture's length as the header states it, or 0 where a header is only a guess.

    Matroska states when it ends, so this takes the timestamp of the first shown frame.
    """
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
        return hours * 3600 + minutes * 60 + seconds - first_s
    return 0


def too_long(path: Path) -> InputError:
    """The error for a video that is past the limit."""
    return InputError(f"{path} lasts more than {MAX_DURATION_S // 3600} hours: split it into shorter videos.")


def _warn_if_cut_short(path: Path, claimed_s: float, duration_s: float, fps: Fraction, cut_off: bool) -> None:
    if claimed_s - duration_s > max(0.5, 3 / float(fps)):
        log.warning(
            "%s is cut short or damaged: using the %.1f s that can be read, of %.1f s.",
            *(path, duration_s, claimed_s),
        )
    elif cut_off:
        # A file written in fragments does not say how long it was meant to be.
        log.warning("%s is cut short: using the %.1f s that can be read.", path, duration_s)
