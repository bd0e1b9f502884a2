"""Decoding chosen frames in one pass over a file, giving the decoder only the packets that they need."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, cast

import av
import numpy as np
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.video.bitstream import HIDDEN, KEY, LEAF, RESET
from textlapse.video.container import open_input, packets
from textlapse.video.index import Index, Ints
from textlapse.video.source import Source
from textlapse.video.threads import thread_count

log = logging.getLogger(__name__)


class Decoded(NamedTuple):
    frame: av.VideoFrame
    pixel_aspect: Fraction


def decode(source: Source, frames: Ints, *, rough: bool = False) -> Iterator[Decoded]:
    """Yield each of the rising frame numbers. A neighbour stands in for one that is damaged.

    `rough` leaves out the deblocking filter, for pictures that will be made much smaller.
    """
    index = source.index
    wanted = deque(frames.tolist())
    last, damaged = None, 0
    for number, decoded in _decode_needed(source, _needed_packets(source, frames), rough):
        while wanted and wanted[0] <= number:
            exact = wanted.popleft() == number
            damaged += not exact
            yield decoded if exact else last or decoded
        last = decoded
    if last is None:
        at_s = index.time_s[frames[0]]
        raise InputError(f"{source.path} cannot be decoded from {at_s:.1f} s on: use an undamaged copy.")
    if damaged := damaged + len(wanted):
        log.warning(
            "%s is damaged: %d of the %d frames wanted would not decode, so their neighbours stand in.",
            *(source.path, damaged, len(frames)),
        )
    for _ in wanted:
        yield last


def _needed_packets(source: Source, frames: Ints) -> NDArray[np.bool_]:
    index = source.index
    own = index.packet[frames]
    key_packets = np.flatnonzero(index.role & KEY)
    group = np.searchsorted(key_packets, own, side="right") - 1
    # In an open group, a frame shown before its keyframe is predicted from the group before.
    group -= _frame_numbers(index)[key_packets[group]] > frames
    first = key_packets[np.maximum(group, 0)]
    last = np.minimum(own + np.where(own == first, 0, index.unknown_reorder), len(index.role) - 1)
    changes = np.zeros(len(index.role) + 1, np.int32)
    np.add.at(changes, first, 1)
    np.add.at(changes, last + 1, -1)
    needed: NDArray[np.bool_] = (np.cumsum(changes[:-1]) > 0) & (index.role & LEAF == 0)
    needed[own] = True
    return needed


def _frame_numbers(index: Index) -> Ints:
    """Each packet's frame, or -1 if it is hidden."""
    numbers = np.full(len(index.role), -1)
    numbers[index.packet] = np.arange(len(index.packet))
    return numbers


def _decode_needed(source: Source, needed: NDArray[np.bool_], rough: bool) -> Iterator[tuple[int, Decoded]]:
    index = source.index
    numbers = _frame_numbers(index)
    with open_input(source.path) as container:
        decoder = cast(av.VideoStream, container.streams[source.stream_index]).codec_context
        decoder.thread_type = "AUTO"  # type: ignore[assignment]
        decoder.thread_count = thread_count()
        decoder.options = {"skip_loop_filter": "all"} if rough else {}
        fed: deque[int] = deque()

        def feed(packet: "av.Packet[Any] | None") -> Iterator[tuple[int, Decoded]]:
            with suppress(av.FFmpegError):
                for frame in decoder.decode(packet):
                    origin = fed.popleft() if fed else frame.pts
                    same = (frame.width, frame.height) == source.stored_size
                    aspect = source.pixel_aspect if same else decoder.sample_aspect_ratio or Fraction(1)
                    if origin is not None and 0 <= origin < len(numbers) and numbers[origin] >= 0:
                        yield int(numbers[origin]), Decoded(frame, aspect)

        broken = False
        count = int(np.flatnonzero(needed)[-1]) + 1
        for place, packet in zip(range(count), packets(container, source.stream_index), strict=False):
            role = int(index.role[place])
            if not needed[place]:
                broken = broken or not role & LEAF
                continue
            if broken and not role & RESET:
                yield from feed(None)
                decoder.flush_buffers()
                fed.clear()
            broken = False
            # The decoder hands a packet's timestamp on to its frame, which makes it a label.
            packet.pts, packet.dts = place, None
            if index.unknown_reorder and not role & HIDDEN:
                fed.append(place)
            yield from feed(packet)
        yield from feed(None)
