"""MIFF's shortest path, through a graph that holds only paths of the right length.

MIFF lets any frame follow any of the hundred before it, so the number of frames kept is not controlled, and
the pace can stall in one place and leap in another. Here the rates first give a schedule: where each output
frame would fall. Each output frame then has a layer of candidates around its place, and the Viterbi algorithm
takes one from every layer. Its states are skips from one kept frame to the next, rather than frames, so that
a change of pace can have a cost.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.extract.motion import Motion

Frames = NDArray[np.intp]

REACH_SKIPS = 1.5
"""How far a frame may be from its place in the schedule."""
MOST_CANDIDATES_A_SIDE = 16
SKIP_RATIO = 1.7
"""How much longer or shorter than in the schedule a skip may be."""

# Each cost is 1 for a skip that is wrong by this much.
PACE = 0.5
PACE_CHANGE = 0.35
INSTABILITY = 0.05
VELOCITY = 0.7
APPEARANCE = 0.2
RELEVANCE_WEIGHT = 0.5

_REPEAT_COST = 1e4
_LEAST_TRAVEL = 0.005


@dataclass(frozen=True)
class FrameFeatures:
    """What is known of each frame on an even grid."""

    score: Floats
    motion: Motion | None = None
    picture: Frames | None = None
    """Equal for frames that show the same picture, as they do across a gap in the timestamps."""


def shortest_path(schedule: Floats, features: FrameFeatures, shortest_skip: int, longest_skip: int) -> Frames:
    """A frame near each place of the schedule, whose own skips are within the bounds. The ends stay put."""
    places: Frames = np.ceil(schedule - 1e-6).astype(np.intp)
    if len(places) < 3:
        return places
    skips = np.diff(schedule)
    least = np.maximum(np.minimum(np.ceil(skips / SKIP_RATIO), np.floor(skips)), shortest_skip)
    most = np.minimum(np.maximum(np.floor(skips * SKIP_RATIO), np.ceil(skips)), longest_skip)
    # Whatever rounding does to the bounds, the schedule itself stays a path.
    least, most = np.minimum(least, np.diff(places)), np.maximum(most, np.diff(places))

    def layer(number: int) -> Frames:
        if number in (0, len(skips)):
            return places[number : number + 1]
        reach = int(REACH_SKIPS * skips[number])
        stride = -(-reach // MOST_CANDIDATES_A_SIDE)
        frames = places[number] + stride * np.arange(-(reach // stride), reach // stride + 1)
        return np.asarray(frames[(frames > 0) & (frames < places[-1])])

    backpointers = []
    start, total, pace_before = layer(0), np.zeros((1, 1), np.float32), None
    for number, skip in enumerate(skips.tolist()):
        end = layer(number + 1)
        taken = end - start[:, None]
        pace = (taken / skip - 1).astype(np.float32)
        cost = (pace / PACE) ** 2 + _skip_cost(features, start, end, skip)
        cost[(taken < least[number]) | (taken > most[number])] = np.inf
        if pace_before is not None:
            totals = total.T[:, None] + ((pace[..., None] - pace_before.T[:, None]) / PACE_CHANGE) ** 2
            backpointers.append(totals.argmin(axis=2).astype(np.uint8))
            cost += np.take_along_axis(totals, backpointers[-1][..., None], axis=2)[..., 0]
        start, total, pace_before = end, (cost - cost.min()).astype(np.float32), pace

    picks = [0, int(total.argmin())]
    for backpointer in reversed(backpointers):
        picks.append(int(backpointer[picks[-1], picks[-2]]))
    return np.array([layer(number)[pick] for number, pick in enumerate(reversed(picks))])


def _skip_cost(features: FrameFeatures, start: Frames, end: Frames, skip: float) -> Floats:
    """MIFF's four costs, for the skip from each of `start` to each of `end`."""
    score = features.score
    cost = RELEVANCE_WEIGHT / (score[start, None] + score[end] + 1)
    if features.picture is not None:
        cost += _REPEAT_COST * (features.picture[start, None] == features.picture[end])
    if (motion := features.motion) is None:
        return np.asarray(cost)
    # The centre moves by its distance from the focus of expansion times the rate of expansion. That product
    # is MIFF's instability where the camera travels, and is still defined where it does not.
    shift = motion.shift[end] - motion.shift[start, None]
    cost += np.hypot(shift[..., 0], shift[..., 1]) / INSTABILITY
    usual = (motion.travel[end[-1]] - motion.travel[start[0]]) * skip / (end[-1] - start[0])
    travel = motion.travel[end] - motion.travel[start, None]
    cost += ((travel - usual) / (usual + _LEAST_TRAVEL) / VELOCITY) ** 2
    earth_movers = np.abs(motion.colours[end].astype(np.int16) - motion.colours[start, None]).mean(axis=2)
    return np.asarray(cost + (earth_movers / 255 / APPEARANCE) ** 2)
