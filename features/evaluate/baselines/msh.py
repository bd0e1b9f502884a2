"""The MSH baseline (Joshi et al. 2015): frames that align well, at about the target speed."""

import math

import numpy as np

from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.motion import Motion
from textlapse.job import Job
from textlapse.pace import Target, miff
from textlapse.video.output import output_fps

LONGEST_HOP = 32
END_FRAMES = 4
SPEED_WEIGHT = 200
ACCELERATION_WEIGHT = 80
SQUARE_CAP = 200


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """Choose frames by the camera's motion alone."""
    fps, speed = float(job.fps or output_fps(job.recording)), job.duration_s / target.length_s
    return pace(job.motion, job.duration_s, speed, fps=fps, size=job.recording[0].size)


def pace(
    motion: Motion, duration_s: float, speed: float, *, fps: float, size: tuple[int, int]
) -> tuple[Segment, ...]:
    """The length is not exact. `size` is the source's, since the method weighs movement in pixels.

    The centre's movement over a hop is summed from neighbouring frames, not matched anew for each pair.
    """
    count = math.ceil(duration_s * fps - 1e-6)
    shift_px = motion.at(np.arange(count) / fps).shift * math.hypot(*size) / 2
    hops = np.arange(1, max(LONGEST_HOP, math.ceil(2 * speed)) + 1)
    speed_cost = SPEED_WEIGHT * np.minimum((hops - speed) ** 2, SQUARE_CAP)
    change_cost = ACCELERATION_WEIGHT * np.minimum((hops - hops[:, None]) ** 2, SQUARE_CAP)

    # By frame and by the hop that reaches it: the cheapest way there, and the hop before on that way.
    total = np.full((count, len(hops)), np.inf)
    before = np.zeros(total.shape, np.intp)
    for frame in range(1, count):
        origins = frame - hops[:frame]
        ways = total[origins] + change_cost[: len(origins)]
        before[frame, : len(origins)] = ways.argmin(axis=1)
        so_far = np.where(origins < END_FRAMES, 0, ways.min(axis=1))
        movement_px = np.linalg.norm(shift_px[frame] - shift_px[origins], axis=1)
        total[frame, : len(origins)] = so_far + movement_px + speed_cost[: len(origins)]

    first_end = max(count - END_FRAMES, 1)
    end, hop = divmod(int(total[first_end:].argmin()), len(hops))
    frames = [first_end + end]
    while len(frames) == 1 or frames[-1] >= END_FRAMES:
        frames.append(frames[-1] - hops[hop])
        hop = before[frames[-2], hop]
    return miff.segments_of(np.array(frames[::-1]), fps, duration_s, len(frames) / fps)
