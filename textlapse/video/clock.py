"""Turning a file's timestamps into seconds from its first shown frame, and measuring its frame rate."""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from textlapse.relevance import Floats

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
    if claimed.denominator <= 1001 and abs(claimed / rate - 1) <= min(tick_s / usual_s.sum(), 0.002):
        return claimed
    nearest = min(_USUAL_RATES, key=lambda usual: abs(usual - rate))
    return nearest if abs(nearest / rate - 1) < 0.005 else 1 / Fraction(1 / rate).limit_denominator(1000)
