"""Which source time each frame of a plan's video shows, and how closely."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Plan
from textlapse.export.cuts import Uncut, with_stand_ins
from textlapse.video import Source
from textlapse.video.frames import frame_table, frames_at

# While the eye can follow motion from frame to frame, uneven hops show as judder, so a frame strays by
# just over an eighth of a hop. With hops of a second there is no such motion, and it strays by half.
_HOPS_S = (0.4, 1.0)
_STRAY_HOPS = (0.126, 0.5)
_ROUNDING_FRAMES = 1e-4


def output_times(plan: Plan, fps: Fraction) -> Floats:
    """When each frame of the result starts."""
    return np.arange(max(round(plan.length_s * fps), 1)) / float(fps)


def frame_times(
    plan: Plan, recording: Sequence[Source], fps: Fraction, usual_fps: Fraction | None = None
) -> tuple[Floats, Floats]:
    """Each output frame's source time, and how far from it a frame may be taken to save decoding.

    No frame strays into what the plan cuts out, nor past halfway to the frame beside it. A plan that chose
    its frames for `usual_fps`, and does not suit `fps` as well, shows only those frames.
    """
    output_s = output_times(plan, fps)
    if usual_fps and _chose_frames(plan, usual_fps) and not _chose_frames(plan, fps):
        chosen_s = output_times(plan, usual_fps)
        output_s = chosen_s[np.minimum(output_s * float(usual_fps) + 0.25, len(chosen_s) - 1).astype(int)]
    time_s = plan.source_time(output_s)
    uncut, (taken_s, period_s) = Uncut.of(plan), frame_table(recording)
    stretch = uncut.holding(time_s)
    first_s, last_s = (taken_s[frame[stretch]] for frame in with_stand_ins(*uncut.frames(taken_s, period_s)))
    time_s = np.clip(time_s, first_s, last_s)

    hop_s = plan.speed_at(output_s) / float(fps)
    gap_s = np.diff(time_s, prepend=-np.inf, append=np.inf)
    # With any tolerance at all, the reader may take the frame beside the nearest.
    frame_s = period_s[frames_at(recording, time_s)]
    room_s = np.minimum(time_s - first_s, last_s - time_s) - frame_s
    limits_s = [hop_s * np.interp(hop_s, _HOPS_S, _STRAY_HOPS), gap_s[:-1] / 2, gap_s[1:] / 2, room_s]
    return time_s, np.maximum(np.minimum.reduce(limits_s), 0)


def _chose_frames(plan: Plan, fps: Fraction) -> bool:
    """Whether the plan may be a hyperlapse for this rate: that changes speed only on its frames."""
    changes = plan.output_time([segment.start for segment in plan.segments[1:]]) * float(fps)
    return plan.steady and bool(changes.size) and np.abs(changes - changes.round()).max() < _ROUNDING_FRAMES
