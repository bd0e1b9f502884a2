"""What the first bytes of an H.264 or HEVC packet say about which frames depend on it."""

from collections.abc import Iterator

# A packet's role is a set of these bits.
KEY = 1
"""Decoding can start here."""
RESET = 2
"""A keyframe that also clears the decoder, so it may follow any other packet."""
LEAF = 4
"""No frame of the same temporal layer, or of a lower one, is predicted from this one."""
HIDDEN = 8
"""Never shown: cut off by an edit list, or ahead of the first keyframe."""
SECOND_FIELD = 16
"""The other half of the interlaced frame that the packet before began."""
SETUP = 32
"""A keyframe that brings new codec settings, which all later frames need."""

# Parameter sets and notes come before the first slice, and are short.
_SEARCHED_BYTES = 4096


def length_prefix_bytes(codec: str, extradata: bytes | None) -> int:
    """The size of the length that leads each NAL unit, or 0 if start codes part them."""
    place = 4 if codec == "h264" else 21
    if extradata is None or len(extradata) <= place or extradata[0] != 1:
        return 0
    return (extradata[place] & 3) + 1


def h264_role(data: memoryview, prefix_bytes: int, flagged_key: bool) -> tuple[int, int]:
    """The packet's role and temporal layer."""
    for unit in _units(data, prefix_bytes):
        kind = unit[0] & 0x1F
        if kind == 5:
            return KEY | RESET, 0
        if kind == 1:
            if not unit[0] & 0x60:
                return LEAF, 0
            # Intra-refresh streams flag predicted frames as keyframes. These two patterns are
            # the first macroblock followed by either code for an I slice.
            intra = unit[1] >> 4 == 0b1011 or unit[1] == 0b10001000
            return KEY * (flagged_key and intra), 0
    return KEY * flagged_key, 0


def hevc_role(data: memoryview, prefix_bytes: int, flagged_key: bool) -> tuple[int, int]:
    """The packet's role and temporal layer."""
    for unit in _units(data, prefix_bytes):
        kind, layer = unit[0] >> 1 & 0x3F, max((unit[1] & 7) - 1, 0)
        if kind < 16:
            return LEAF * (kind % 2 == 0), layer
        if kind < 32:
            return KEY | RESET * (kind in (19, 20)), layer
    return KEY * flagged_key, 0


def _units(data: memoryview, prefix_bytes: int) -> Iterator[bytes]:
    """The first two bytes of each NAL unit."""
    if prefix_bytes:
        start = prefix_bytes
        while start + 2 <= len(data):
            yield bytes(data[start : start + 2])
            start += int.from_bytes(data[start - prefix_bytes : start]) + prefix_bytes
    else:
        yield from (unit[:2] for unit in bytes(data[:_SEARCHED_BYTES]).split(b"\0\0\1")[1:] if len(unit) > 1)
