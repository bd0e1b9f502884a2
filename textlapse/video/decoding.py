"""Decoding chosen frames in one pass over a file, giving the decoder only the packets that they need."""

import logging
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from itertools import repeat
from typing import Any, cast

import av
import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Ints
from textlapse.core.threads import stop_if_unwanted, thread_count
from textlapse.errors import InputError
from textlapse.video.alpha import alpha_decoder, has_alpha_beside
from textlapse.video.bitstream import KEY, LEAF, RESET, SECOND_FIELD, SETUP
from textlapse.video.container import fraction, open_input, packets
from textlapse.video.source import Source
from textlapse.video.spool import Decoded

log = logging.getLogger(__name__)


def decode(
    source: Source, frames: Ints, *, rough: bool = False, set_aside: bool = False
) -> Iterator[Decoded]:
    """Yield each of the rising frame numbers. A damaged one is replaced by the one before it among them.

    No other frame may stand in, since it could be one that the user has dropped.

    `rough` leaves out the deblocking filter, for pictures that will be made much smaller. `set_aside` puts
    the waypoints that are passed into the source's spool.
    """
    spool = source.spool
    held = np.array([spool is not None and spool.holds(source.path, number) for number in frames.tolist()])
    with closing(_decode_wanted(source, frames[~held], rough, set_aside)) as fresh:
        for number, is_held in zip(frames.tolist(), held.tolist(), strict=True):
            yield spool.get(source.path, number) if spool and is_held else next(fresh)
        # What was damaged is told at the end.
        yield from fresh


def _decode_wanted(source: Source, frames: Ints, rough: bool, set_aside: bool) -> Generator[Decoded]:
    if not frames.size:
        return
    index = source.index
    # Where frames are numbered by counting, only the wanted ones are sure to be numbered rightly.
    waypoints = set(index.waypoints.tolist() if set_aside and not index.unknown_reorder else ())
    wanted = deque(frames.tolist())
    decoded = stand_in = None
    damaged = owed = 0
    for number, decoded in _decode_needed(source, _needed_packets(source, frames), rough):
        if source.spool and number in waypoints:
            source.spool.put(source.path, number, decoded)
        while wanted and wanted[0] <= number:
            # Frames with the same timestamp may come out in either order.
            exact = index.time_s[wanted.popleft()] == index.time_s[number]
            damaged += not exact or decoded.frame.is_corrupt
            stand_in, owed = decoded if exact else stand_in, owed + 1
            if stand_in:
                yield from repeat(stand_in, owed)
                owed = 0
    if decoded is None:
        at_s = index.time_s[frames[0]]
        raise InputError(f"{source.path} cannot be decoded from {at_s:.1f} s on: use an undamaged copy.")
    if damaged := damaged + len(wanted):
        log.warning(
            "%s is damaged: %d of the %d frames wanted would not decode whole, and are patched from others.",
            *(source.path, damaged, len(frames)),
        )
    if owed := owed + len(wanted):
        yield from repeat(stand_in or _black(source), owed)


def _black(source: Source) -> Decoded:
    pixels = np.zeros((*source.stored_size[::-1], 3), np.uint8)
    return Decoded(av.VideoFrame.from_ndarray(pixels, format="rgb24"), source.pixel_aspect)


def _needed_packets(source: Source, frames: Ints) -> NDArray[np.bool_]:
    index = source.index
    own = index.packet[frames]
    key_packets = np.flatnonzero(index.role & KEY)
    group = np.searchsorted(key_packets, own, side="right") - 1
    # In an open group, a frame shown before its keyframe is predicted from the group before.
    group -= index.frame[key_packets[group]] > frames
    first = key_packets[np.maximum(group, 0)]
    last = own
    if index.unknown_reorder:
        # Counting up to a frame takes every frame that is shown before it.
        reach = np.maximum.accumulate(index.packet)[frames] + index.unknown_reorder
        last = np.where(own == first, own, np.minimum(reach, len(index.role) - 1))
    changes = np.zeros(len(index.role) + 1, np.int32)
    np.add.at(changes, first, 1)
    np.add.at(changes, last + 1, -1)
    needed: NDArray[np.bool_] = (np.cumsum(changes[:-1]) > 0) & (index.role & LEAF == 0)
    needed[own] = True
    needed[: own.max()] |= index.role[: own.max()] & SETUP > 0
    needed[1:] |= needed[:-1] & (index.role[1:] & SECOND_FIELD > 0)
    return needed


def _decode_needed(source: Source, needed: NDArray[np.bool_], rough: bool) -> Iterator[tuple[int, Decoded]]:
    index = source.index
    with open_input(source.path) as container:
        stream = cast(av.VideoStream, container.streams[source.stream_index])
        decoder = alpha_decoder(stream) if has_alpha_beside(stream) else stream.codec_context
        decoder.thread_type = "AUTO"
        # Each frame's thread waits on the frame before, so it takes one more to keep the cores busy.
        decoder.thread_count = thread_count() + (thread_count() > 1)
        decoder.options = {"skip_loop_filter": "all"} if rough else {}
        number = -1

        def feed(packet: "av.Packet[Any] | None") -> Iterator[tuple[int, Decoded]]:
            nonlocal number
            with suppress(av.FFmpegError):
                for frame in decoder.decode(packet):
                    own = frame.pts if frame.pts is not None and 0 <= frame.pts < len(index.role) else None
                    if own is None or (index.unknown_reorder and not index.role[own] & KEY):
                        number += 1
                    else:
                        number = int(index.frame[own])
                    same = (frame.width, frame.height) == source.stored_size
                    aspect = source.pixel_aspect if same else fraction(decoder.sample_aspect_ratio)
                    if number >= 0:
                        yield number, Decoded(frame, aspect or Fraction(1))

        broken = False
        count = int(np.flatnonzero(needed)[-1]) + 1
        for place, packet in zip(range(count), packets(container, source.stream_index), strict=False):
            stop_if_unwanted()
            role = int(index.role[place])
            if not needed[place]:
                broken = broken or not role & LEAF
                continue
            if broken and not role & RESET:
                yield from feed(None)
                decoder.flush_buffers()
            broken = False
            # The decoder hands a packet's timestamp on to its frame, which makes it a label.
            packet.pts, packet.dts = place, None
            yield from feed(packet)
        yield from feed(None)
