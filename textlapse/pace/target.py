"""What is asked of a style: an exact length, and a speed never to exceed."""

import math
from dataclasses import dataclass

from textlapse.core.defaults import TOP_SPEED_OVER_AVERAGE
from textlapse.core.plan import SHORTEST_RESULT_S, Segment
from textlapse.core.times import format_time
from textlapse.errors import InputError

# Lengths are typed to the millisecond at best, so "the whole video" may be over by this much.
_SLACK_S = 0.001


@dataclass(frozen=True)
class Target:
    """The output's length, and the top speed of any segment."""

    length_s: float
    max_speed: float

    @classmethod
    def resolve(
        cls,
        duration_s: float,
        *,
        length_s: float | None = None,
        speed: float | None = None,
        max_speed: float | None = None,
    ) -> "Target":
        """Check a request against a recording of `duration_s`, and fill in the default top speed."""
        check_request(length_s, speed, max_speed)
        if length_s is None:
            assert speed is not None
            length_s = duration_s / speed
        if length_s > duration_s + _SLACK_S:
            raise InputError(
                f"The length asked for ({format_time(length_s)}) is longer than the video "
                f"({format_time(duration_s)}). Give a shorter --length."
            )
        if length_s < SHORTEST_RESULT_S:
            raise InputError("The result would have no length. Give a longer --length or a lower --speed.")
        length_s = min(length_s, duration_s)
        average = duration_s / length_s
        if max_speed is None:
            return cls(length_s, TOP_SPEED_OVER_AVERAGE * average)
        if average > max_speed * (1 + 1e-9):
            raise InputError(
                f"This needs a speed-up of {average:.4g}x, above --max-speed {max_speed:g}. "
                "Raise --max-speed or ask for a longer result."
            )
        return cls(length_s, max_speed)

    def evenly(self, duration_s: float) -> tuple[Segment, ...]:
        """The whole recording at one speed."""
        return (Segment(0.0, duration_s, min(duration_s / self.length_s, self.max_speed)),)


def check_request(length_s: float | None, speed: float | None, max_speed: float | None) -> None:
    """Refuse what is wrong whatever the video."""
    if (length_s is None) == (speed is None):
        both = "" if speed is None else ", but not both"
        raise InputError(f"Give either --length (such as 1:30) or --speed (such as 10){both}.")
    if length_s is not None and not 0 < length_s < math.inf:
        raise InputError(f"--length must be above zero, not {length_s:g}.")
    for option, value in (("--speed", speed), ("--max-speed", max_speed)):
        if value is not None and not 1 <= value < math.inf:
            raise InputError(f"{option} must be a number from 1 up, not {value:g}.")
