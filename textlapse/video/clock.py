"""Turning a file's timestamps into seconds from its first shown frame, and measuring its frame rate."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from textlapse.core.arrays import Floats

_USUAL_RATES = [Fraction(rate) for rate in range(1, 241)] + [
    Fraction(rate * 1000, 1001) for rate in (12, 15, 24, 30, 48, 60, 120, 240)
]


@dataclass(frozen=True)
class Stretch:
    """A part of a file in which the clock runs without a jump."""

    first_byte: int
    first_stamp_s: float
    last_stamp_s: float
    shift_s: float
    """What turns a timestamp into seconds from the first shown frame."""


class Clock:
    """Follows a stream's timestamps in file order, and closes up their jumps."""

    def __init__(self, period_s: float, longest_step_s: float) -> None:
        self._period_s = period_s
        self._longest_step_s = longest_step_s
        self._ended: list[Stretch] = []
        self._first_byte = 0
        self._first_s = self._shift_s = 0.0
        self._latest_s: float | None = None
        self._decode_s: float | None = None

    def place(self, stamp_s: float | None, decode_s: float | None, byte: int | None) -> float:
        """The next frame's time on a clock that never jumps. Its packet may lack any of the three."""
        if stamp_s is None:
            stamp_s = 0.0 if self._latest_s is None else self._latest_s + self._period_s
        elif decode_s is not None and abs(stamp_s - decode_s) > self._longest_step_s:
            stamp_s = decode_s  # One of the two is damaged, and only this one is checked below.
        # Decoding times only ever rise, so they show a jump that reordering would hide.
        step_s = 0 if decode_s is None or self._decode_s is None else decode_s - self._decode_s
        if self._latest_s is None:
            self._first_s = self._latest_s = stamp_s
        elif not -self._period_s / 2 < step_s < self._longest_step_s:
            self._ended.append(self._stretch())
            self._shift_s += self._latest_s + self._period_s - stamp_s
            self._first_byte, self._first_s, self._latest_s = byte or self._first_byte, stamp_s, stamp_s
        self._latest_s = max(self._latest_s, stamp_s)
        self._decode_s = self._decode_s if decode_s is None else decode_s
        return stamp_s + self._shift_s

    def stretches(self, zero_s: float) -> tuple[Stretch, ...]:
        """The stretches so far, for a first shown frame that was placed at `zero_s`."""
        return tuple(replace(part, shift_s=part.shift_s - zero_s) for part in (*self._ended, self._stretch()))

    def _stretch(self) -> Stretch:
        return Stretch(self._first_byte, self._first_s, self._latest_s or 0, self._shift_s)


def shift_at(stretches: tuple[Stretch, ...], byte: int, stamp_s: float) -> float:
    """The shift for a packet of another stream, which may be stored a little to either side of a jump."""
    here = max(bisect_right(stretches, byte, key=lambda stretch: stretch.first_byte) - 1, 0)

    def misfit_s(stretch: Stretch) -> float:
        return max(stretch.first_stamp_s - 1 - stamp_s, stamp_s - stretch.last_stamp_s - 1, 0)

    return min(stretches[here], *stretches[max(here - 1, 0) : here + 2], key=misfit_s).shift_s


def measure_rate(time_s: Floats, tick_s: float, claimed: Fraction) -> Fraction:
    """The rate at which most frames follow each other, as the exact fraction that it stands for."""
    gaps_s = np.diff(time_s)
    gaps_s = gaps_s[gaps_s > 0]
    if not gaps_s.size:
        return claimed
    typical_s = np.sort(gaps_s)[(len(gaps_s) - 1) // 2]
    usual_s = gaps_s[np.abs(gaps_s - typical_s) < 0.6 * typical_s]
    rate = float(1 / usual_s.mean())
    # Timestamps are rounded, to a millisecond in Matroska: too coarse to tell 29.97 from 30 in a short clip.
    fits = abs(claimed / rate - 1) <= min(tick_s / usual_s.sum(), 0.002)
    if fits and claimed in _USUAL_RATES:
        return claimed
    nearest = min(_USUAL_RATES, key=lambda usual: abs(usual - rate))
    if abs(nearest / rate - 1) < 0.005:
        return nearest
    return claimed if fits and claimed.denominator <= 1001 else 1 / Fraction(1 / rate).limit_denominator(1000)
