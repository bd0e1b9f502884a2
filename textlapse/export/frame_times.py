"""Which source time each frame of a plan's video shows, and how closely."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from textlapse.plans import Plan
from textlapse.relevance import Floats
from textlapse.video import Source

# While the eye can follow motion from frame to frame, uneven hops show as judder, so a frame strays by
# just over an eighth of a hop. With hops of a second there is no such motion, and it strays by half.
_HOPS_S = (0.4, 1.0)
_STRAY_HOPS = (0.126, 0.5)
_ROUNDING_S = 1e-6


def frame_times(plan: Plan, recording: Sequence[Source], fps: Fraction) -> tuple[Floats, Floats]:
    """Each output frame's source time, and how far from it a frame may be taken to save decoding.

    No frame strays into what the plan cuts out, nor past halfway to the frame beside it.
    """
    output_s = np.arange(max(round(plan.length_s * fps), 1)) / float(fps)
    time_s = plan.source_time(output_s)
    frame_s = float(1 / max(source.fps for source in recording))
    first_s, last_s = _uncut_around(plan, time_s)
    # Any later, and the nearest frame would be the first one that is cut.
    time_s = np.maximum(np.minimum(time_s, last_s - frame_s / 2), first_s)

    hop_s = plan.speed_at(output_s) / float(fps)
    gap_s = np.diff(time_s, prepend=-np.inf, append=np.inf)
    room_s = np.minimum(time_s - first_s, last_s - time_s) - frame_s
    limits_s = [hop_s * np.interp(hop_s, _HOPS_S, _STRAY_HOPS), gap_s[:-1] / 2, gap_s[1:] / 2, room_s]
    return time_s, np.maximum(np.minimum.reduce(limits_s), 0)


def _uncut_around(plan: Plan, time_s: Floats) -> tuple[Floats, Floats]:
    """The start and end of the stretch without a cut that holds each time."""
    start_s, end_s = np.array([(segment.start, segment.end) for segment in plan.segments], float).T
    cut = start_s[1:] - end_s[:-1] > _ROUNDING_S
    start_s, end_s = start_s[np.append(True, cut)], end_s[np.append(cut, True)]
    stretch = np.maximum(np.searchsorted(start_s, time_s + _ROUNDING_S) - 1, 0)
    return start_s[stretch], end_s[stretch]
