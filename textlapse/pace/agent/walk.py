"""The agent's environment: it skips forward through a recording, and keeps each frame that it lands on.

An action accelerates, holds or decelerates the skip. The environment is vectorised: many episodes step at
once. Frames here are evenly spaced, whatever the video's own rate.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats, Ints
from textlapse.core.spans import nearest_sample
from textlapse.networks.designs import AHEAD, MAX_SKIP, NRPE_WIDTH, SKIP_AWARE_WIDTH
from textlapse.pace.profile import Grid

FPS = 30
MAX_ACCELERATION = 5
ACCELERATE, HOLD, DECELERATE = range(3)
SIGMA = 0.5
"""How far from the target the mean skip may end, in the last step's reward."""

_CONTRAST = 4
_LEAST_WEIGHT = 0.005
_NRPE_POWERS = np.arange(0, NRPE_WIDTH, 2) / NRPE_WIDTH


@dataclass(frozen=True)
class Course:
    """A recording as the agent observes it: its relevance and VDAN vectors over frames."""

    frames: int
    at: Floats
    """The frame of each sample."""
    score: Floats
    vectors: Floats
    """By sample, VDAN's vectors of the document and of the video, end to end."""

    def cut(self, first: int, frames: int) -> "Course":
        """The part that starts at frame `first` and is `frames` long."""
        start, end = np.searchsorted(self.at, [first, first + frames])
        inside = slice(max(start - 1, 0), end + 1)
        return Course(frames, self.at[inside] - first, self.score[inside], self.vectors[inside])


@dataclass(frozen=True)
class Episode:
    """One pass through a recording, at a target speed-up and with a largest skip, `top`."""

    course: Course
    target: float
    """The mean skip that is wanted."""
    top: int = MAX_SKIP


class Walk:
    """Arrays hold one entry for each episode that is still under way, and `number` says which that is."""

    def __init__(self, episodes: Sequence[Episode]) -> None:
        count = len(episodes)
        self.number = np.arange(count)
        self.steps = 0
        self.frames = np.array([episode.course.frames for episode in episodes])
        self.target = np.array([episode.target for episode in episodes])
        self.top = np.array([episode.top for episode in episodes])
        self.frame = np.zeros(count, np.intp)
        self.skip = np.minimum(np.round(self.target).astype(np.intp), self.top)
        self.acceleration = np.ones(count, np.intp)
        self.skipped = self.target.astype(float)
        """The sum of the skips, which start as the target alone."""

        # All the courses lie end to end, each with one entry more than it has frames.
        self._first = np.cumsum(self.frames + 1) - self.frames - 1
        self._score_sum, self._share_sum = np.concatenate([_running_sums(e) for e in episodes], axis=1)
        courses = [episode.course for episode in episodes]
        rows = np.cumsum([0, *(len(course.at) for course in courses)])
        self._sample = np.concatenate(
            [
                nearest_sample(c.at, np.arange(c.frames + 1.0)) + row
                for c, row in zip(courses, rows, strict=False)
            ]
        )
        self._vectors = np.concatenate([course.vectors for course in courses])

    def step(self, action: Ints) -> None:
        """The acceleration changes first, then the skip."""
        push = HOLD - action
        self.acceleration = np.minimum(np.maximum(self.acceleration + push, 1), MAX_ACCELERATION)
        self.skip = np.minimum(np.maximum(self.skip + push * self.acceleration, 1), self.top)
        self.skipped = self.skipped + self.skip
        self.frame = np.minimum(self.frame + self.skip, self.frames - 1)
        self.steps += 1

    @property
    def ended(self) -> NDArray[np.bool_]:
        return np.asarray(self.frame == self.frames - 1)

    def drop_ended(self) -> None:
        """Remove the episodes that have reached their last frame."""
        if (ended := self.ended).any():
            for name in "number frames target top frame skip acceleration skipped _first".split():  # noqa: SIM905
                setattr(self, name, getattr(self, name)[~ended])

    @property
    def excess(self) -> Floats:
        """How far the mean skip so far lies above the target."""
        return np.asarray(self.skipped / (self.steps + 1) - self.target)

    def vectors(self) -> Floats:
        """VDAN's vectors at the current frame."""
        return np.asarray(self._vectors[self._sample[self._first + self.frame]])

    def nrpe(self) -> Floats:
        """The Normalized Reversed Position Encoding of the frames that are left."""
        angle = (self.frames - 1 - self.frame)[:, None] / self.frames[:, None] ** _NRPE_POWERS
        code = np.empty((len(angle), NRPE_WIDTH))
        code[:, 0::2], code[:, 1::2] = np.sin(angle), np.cos(angle)
        return code

    def skip_aware(self) -> Floats:
        """The Skip-Aware vector: the mean skip's distance from the target, one-hot."""
        index = np.minimum(np.rint(self.excess) + MAX_SKIP, SKIP_AWARE_WIDTH - 1)
        return np.asarray(np.arange(SKIP_AWARE_WIDTH) == index[:, None], float)

    def score_ahead(self) -> Floats:
        """The mean relevance in each of the windows AHEAD of the current frame."""
        return self._means(self._score_sum, self.frame[:, None] + AHEAD)

    def slack(self) -> Floats:
        """The output frames left to spend on slowing down, over what the rest was to get at the start."""
        spare = self.frames / self.target - self.steps - (self.frames - self.frame) / self.top
        planned = self._share_sum[self._first + self.frames] - self._share_sum[self._first + self.frame]
        return np.asarray(np.minimum(np.maximum((spare + 0.1) / (planned + 0.1), 0.01), 100))

    def fair_skip(self, edges: Ints, slack: Floats) -> Floats:
        """For each stretch between `edges`, the skip that would give it its share of the output."""
        density = 1 / self.top[:, None] + slack[:, None] * self._means(self._share_sum, edges)
        return np.asarray(1 / np.minimum(density, 1))

    def _means(self, sums: Floats, edges: Ints) -> Floats:
        """A stretch that lies past the end takes the last frame's value."""
        starts = np.minimum(edges[:, :-1], self.frames[:, None] - 1)
        ends = np.minimum(edges[:, 1:], self.frames[:, None])
        first = self._first[:, None]
        return np.asarray((sums[first + ends] - sums[first + starts]) / (ends - starts))


def _running_sums(episode: Episode) -> Floats:
    """Of the score, and of the output frames that are spare at top speed, shared out by relevance."""
    course, least = episode.course, 1 / episode.top
    grid = Grid(course.frames / FPS)
    score = np.interp(FPS * (grid.edges_s[:-1] + grid.widths_s / 2), course.at, course.score)
    weight = score**_CONTRAST / _LEAST_WEIGHT + 1
    density = grid.fit(lambda e: np.minimum(least + e**3 * weight, 1), course.frames / FPS / episode.target)
    sums = np.cumsum(
        np.pad(np.stack([score, density - least]) * grid.widths_s * FPS, [(0, 0), (1, 0)]), axis=1
    )
    return np.stack([np.interp(np.arange(course.frames + 1), FPS * grid.edges_s, row) for row in sums])
