"""When each frame of a video is shown, and what it takes to decode it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats, Ints
from textlapse.video.bitstream import KEY, LEAF
from textlapse.video.clock import Stretch

NEAR_S = 2.2
"""Keyframes no further apart than this are enough to analyse a video, and to race through it."""
NEARER_FRAMES = 0.499
"""A time this close before a frame goes to that frame: so to the nearer, and midway to the earlier."""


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
        return np.asarray(np.searchsorted(self.handover_s[:-1], time_s, side="right"))

    @cached_property
    def handover_s(self) -> Floats:
        """When each frame gives way to the next, and the last to another file."""
        ends_s = np.append(self.time_s[1:], self.duration_s)
        return np.asarray(ends_s - NEARER_FRAMES * np.minimum(ends_s - self.time_s, float(1 / self.fps)))

    @cached_property
    def keyframes(self) -> Ints:
        return np.flatnonzero(self.role[self.packet] & KEY)

    @cached_property
    def reference_frames(self) -> Ints:
        """The frames that must be decoded anyway on the way to a later one."""
        return np.flatnonzero(~self.role[self.packet] & LEAF)

    @cached_property
    def waypoints(self) -> Ints:
        """Frames that stand in for keyframes where those are not NEAR_S apart, and that analysis passes."""
        starts_s = self.time_s[self.keyframes]
        lasts_s = np.append(starts_s[1:], self.duration_s) - NEAR_S
        aims_s = [
            aim_s
            for start_s, last_s in zip(starts_s.tolist(), lasts_s.tolist(), strict=True)
            if last_s > start_s
            for aim_s in np.linspace(start_s, last_s, math.ceil((last_s - start_s) / NEAR_S) + 1)[1:]
        ]
        # A frame shown after all that come before it in the file is decoded on the way to any later one.
        anchors = np.intersect1d(np.maximum.accumulate(self.frame), self.reference_frames)
        before = np.searchsorted(self.time_s[anchors], aims_s, side="right") - 1
        return np.setdiff1d(anchors[before[before >= 0]], self.keyframes)

    @cached_property
    def frame(self) -> Ints:
        """Each packet's frame, or -1 if it is hidden."""
        numbers = np.full(len(self.role), -1)
        numbers[self.packet] = np.arange(len(self.packet))
        return numbers
