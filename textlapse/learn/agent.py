"""The agent of Ramos et al. (SFF-RL): what it sees, and the networks of its policy and its baseline."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from textlapse import progress
from textlapse.learn.settings import AgentDesign
from textlapse.learn.vdan import WIDTH
from textlapse.pace.agent import walk as world
from textlapse.pace.agent.walk import Episode, Ints, Walk

_STRETCHES = len(world.AHEAD) - 1


class Agent(nn.Module):
    def __init__(self, design: AgentDesign) -> None:
        super().__init__()
        self.design = design
        codes = design.nrpe * world.NRPE_WIDTH + design.skip_aware * world.SKIP_AWARE_WIDTH
        shaped = 4 + _STRETCHES + design.skip_aware * (_STRETCHES + 1)
        seen = shaped if design.shaped else 2 * WIDTH
        self.policy, self.value = (perceptron([seen + codes, *design.hidden, ends]) for ends in (3, 1))
        if design.shaped:
            # NRPE's quick waves are noise until proved otherwise.
            for network in (self.policy, self.value):
                nn.init.zeros_(network.get_parameter("0.weight").data[:, seen:])

    def state(self, walk: Walk) -> NDArray[np.float32]:
        design = self.design
        parts = self._surroundings(walk) if design.shaped else [walk.vectors()]
        parts += [walk.nrpe()] if design.nrpe else []
        parts += [walk.skip_aware()] if design.skip_aware else []
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def _surroundings(self, walk: Walk) -> list[np.ndarray]:
        """Its own motion and the relevance ahead, then whatever it could work out from the two codes."""
        skip = walk.skip[:, None]
        acceleration = walk.acceleration[:, None]
        parts = [np.log(skip) - 2, skip / walk.top[:, None], acceleration - 2, acceleration == 1]
        parts.append(walk.score_ahead())
        if self.design.skip_aware:
            slack = walk.slack() if self.design.nrpe else np.ones(len(skip))
            fair = walk.fair_skip(walk.frame[:, None] + world.AHEAD, slack)
            parts += [2 * np.log(fair / skip), np.log(slack)[:, None] / 2]
        return parts

    @torch.inference_mode()
    def paths(self, episodes: Sequence[Episode]) -> list[Ints]:
        """The frames that each episode lands on, when the most probable action is always taken."""
        walk, device = Walk(episodes), next(self.parameters()).device
        numbers, frames = [], []
        with progress.bar("Pace", walk.frames[0]) as report:
            while len(walk.number):
                logits = self.policy(torch.from_numpy(self.state(walk)).to(device))
                walk.step(logits.cpu().numpy().argmax(axis=1))
                numbers += walk.number.tolist()
                frames += walk.frame.tolist()
                report(frames[-1])
                walk.drop_ended()
        by_episode = np.array(frames)[np.argsort(numbers, kind="stable")]
        return np.split(by_episode, np.cumsum(np.bincount(numbers))[:-1])


def perceptron(widths: Sequence[int]) -> nn.Sequential:
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
    for layer in layers:
        nn.init.xavier_uniform_(layer.weight)
    return nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])
