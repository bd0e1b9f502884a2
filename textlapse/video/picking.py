"""Choosing the frames that are cheapest to decode.

A keyframe costs one decode. Any other frame costs every reference frame back to its keyframe, and one
more if it is not a reference frame itself. A waypoint costs nothing if the analysis has set it aside, and is
preferred even if not, so that the result does not depend on the cache.
"""

from bisect import bisect_left, bisect_right

import numpy as np

from textlapse.core.arrays import Floats, Ints
from textlapse.video.index import NEAR_S, Index

_ROUNDING_S = 1e-6


def pick_near(index: Index, time_s: Floats, tolerance_s: Floats) -> Ints:
    """A frame for each of the rising times: the one on screen, or a cheaper one within the tolerance."""
    picks = index.frame_at(time_s)
    keys, references = _Frames(index, index.keyframes), _Frames(index, index.reference_frames)
    waypoints, fps = _Frames(index, index.waypoints), float(index.fps)
    last, last_s, lead_s = -1, -np.inf, 0.0
    for place, (at_s, slack_s) in enumerate(zip(time_s.tolist(), tolerance_s.tolist(), strict=True)):
        pick = int(picks[place])
        if slack_s * fps >= 1:
            low_s = max(at_s - slack_s, index.time_s[last] + _ROUNDING_S if last >= 0 else 0)
            key = keys.nearest(at_s, low_s, at_s + slack_s)
            if key is None and 2 * slack_s >= NEAR_S:
                key = waypoints.nearest(at_s, low_s, at_s + slack_s)
            if key is not None:
                # The frames after it keep the same lead, so that the hops stay even.
                pick, lead_s = key, index.time_s[key] - at_s
            elif (near := references.nearest(at_s + lead_s, low_s, at_s + slack_s)) is not None:
                pick = near
        elif slack_s and last >= 0:
            # Times that fall midway between frames would otherwise go either way with the timestamps' jitter.
            hop = (at_s - last_s) * fps
            steady = min(last + round(hop), len(index.time_s) - 1)
            if abs(hop - round(hop)) < 0.05 and abs(index.time_s[steady] - at_s) * fps < 0.9:
                pick = steady
        picks[place] = last = max(pick, last)
        last_s = at_s
    return picks


def pick_samples(index: Index, every_s: float, max_gap_s: float) -> tuple[list[float], Ints]:
    """Times about `every_s` apart, or up to `max_gap_s` where that saves decoding, and their frames."""
    keys, references = _Frames(index, index.keyframes), _Frames(index, index.reference_frames)
    every_s = min(every_s, max_gap_s)
    times, picks = [0.0], [0]
    while (left_s := index.duration_s - (now_s := times[-1])) > every_s:
        limit_s = now_s + max_gap_s + _ROUNDING_S
        may_stop = left_s <= max_gap_s
        pick = keys.nearest(now_s + every_s, now_s + (every_s / 2 if may_stop else _ROUNDING_S), limit_s)
        if pick is None:
            if may_stop:
                break
            # Decoding stops as soon as the next keyframe is within reach.
            enough_s = max(keys.first_after_s(now_s + _ROUNDING_S) - max_gap_s, now_s + every_s / 2)
            aim_s = min(enough_s, now_s + every_s)
            low_s = aim_s if aim_s == enough_s else now_s + every_s / 2
            pick = references.nearest(aim_s, low_s, min(aim_s + every_s / 2, limit_s))
            if pick is None:
                times.append(aim_s)
                picks.append(int(index.frame_at(np.array(aim_s))))
                continue
        times.append(float(index.time_s[pick]))
        picks.append(pick)
    return times, np.array(picks)


class _Frames:
    """Some of a video's frames, to search by time."""

    def __init__(self, index: Index, frames: Ints) -> None:
        self._frames = frames
        self._time_s = index.time_s[frames].data
        self._end_s = index.duration_s

    def nearest(self, aim_s: float, low_s: float, high_s: float) -> int | None:
        low, high = bisect_left(self._time_s, low_s), bisect_right(self._time_s, high_s)
        if low >= high:
            return None
        after = bisect_left(self._time_s, aim_s, low, high - 1)
        best = min(max(after - 1, low), after, key=lambda place: abs(self._time_s[place] - aim_s))
        return int(self._frames[best])

    def first_after_s(self, time_s: float) -> float:
        after = bisect_right(self._time_s, time_s)
        return self._time_s[after] if after < len(self._time_s) else self._end_s
