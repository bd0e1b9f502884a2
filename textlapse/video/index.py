"""When each frame of a video is shown, and what it takes to decode it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from textlapse.relevance import Floats
from textlapse.video.bitstream import KEY, LEAF
from textlapse.video.clock import Stretch

Ints = NDArray[np.intp]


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

    @cached_property
    def frame(self) -> Ints:
        """Each packet's frame, or -1 if it is hidden."""
        numbers = np.full(len(self.role), -1)
        numbers[self.packet] = np.arange(len(self.packet))
        return numbers
