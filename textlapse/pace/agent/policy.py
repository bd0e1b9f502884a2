"""The agent's state vector, and greedy rollouts of a trained policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.core.arrays import Ints
from textlapse.networks.designs import AHEAD, AgentDesign
from textlapse.networks.graphs import Network, Networks
from textlapse.pace.agent.walk import Episode, Walk


@dataclass(frozen=True)
class Policy:
    """A trained policy, and the design that says which state it takes."""

    design: AgentDesign
    policy: Network

    @classmethod
    def of(cls, networks: Networks) -> Self:
        """The agent among these networks."""
        if not (networks.agent_design and networks.policy):
            raise ValueError("the networks hold no agent")
        return cls(networks.agent_design, networks.policy)

    def paths(self, episodes: Sequence[Episode]) -> list[Ints]:
        """The frames that each episode lands on, when the most probable action is always taken."""
        walk = Walk(episodes)
        numbers, frames = [], []
        with progress.bar("Pace", walk.frames[0]) as report:
            while len(walk.number):
                [logits] = self.policy(state(self.design, walk))
                walk.step(logits.argmax(axis=1))
                numbers += walk.number.tolist()
                frames += walk.frame.tolist()
                report(frames[-1])
                walk.drop_ended()
        by_episode = np.array(frames)[np.argsort(numbers, kind="stable")]
        return np.split(by_episode, np.cumsum(np.bincount(numbers))[:-1])


def state(design: AgentDesign, walk: Walk) -> NDArray[np.float32]:
    """The policy's input, with a row for each episode that is under way."""
    parts = _surroundings(design, walk) if design.shaped else [walk.vectors()]
    parts += [walk.nrpe()] if design.nrpe else []
    parts += [walk.skip_aware()] if design.skip_aware else []
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _surroundings(design: AgentDesign, walk: Walk) -> list[np.ndarray]:
    """Its own motion, the relevance ahead, and what follows from the NRPE and Skip-Aware vectors."""
    skip = walk.skip[:, None]
    acceleration = walk.acceleration[:, None]
    parts = [np.log(skip) - 2, skip / walk.top[:, None], acceleration - 2, acceleration == 1]
    parts.append(walk.score_ahead())
    if design.skip_aware:
        slack = walk.slack() if design.nrpe else np.ones(len(skip))
        fair = walk.fair_skip(walk.frame[:, None] + AHEAD, slack)
        parts += [2 * np.log(fair / skip), np.log(slack)[:, None] / 2]
    return parts
