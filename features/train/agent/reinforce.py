"""Training the agent by REINFORCE with a value baseline. It needs no labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from features.train.loop import Curve, Session, descend, fit
from features.train.schedule import Schedule
from textlapse.core.arrays import Floats, Ints
from textlapse.networks.agent import Agent
from textlapse.networks.designs import MAX_SKIP, AgentDesign
from textlapse.pace.agent.policy import state
from textlapse.pace.agent.walk import SIGMA, Course, Episode, Walk

ENTROPY_WEIGHT = 0.01
VALUE_LEARNING_RATE = 1e-3
SHAPED_BONUS = 3.0
"""What a shaped agent earns by ending on target."""

_TRIALS_EACH = 4
_MOST_TRIALS = 256


@dataclass(frozen=True)
class Practice:
    """How episodes are sampled and rewarded: `practice` in params.yaml."""

    episodes: int
    """Stepped together for one update."""
    visits: int
    """Episodes in an epoch, for each course."""
    steps: int
    """An episode is a piece of a course that takes up to this many steps at its target."""
    discount: float
    bonus_in_frames: bool = False
    """The paper's last reward is worth the input's frames for VDAN-S, and the output's for M and T."""


class Rollout(NamedTuple):
    """A row for each step of each episode."""

    states: Tensor
    actions: Tensor
    returns: Tensor
    reward: float
    """The mean over episodes of the sum of their rewards."""


def train_agent(
    design: AgentDesign,
    train: Sequence[Course],
    held_out: Sequence[Course],
    practice: Practice,
    schedule: Schedule,
    session: Session,
) -> tuple[Agent, Curve]:
    """The loss in the curve is minus the mean reward of an episode."""
    torch.manual_seed(session.seed)
    agent = Agent(design).to(session.torch_device)
    groups: list[dict[str, Any]] = [
        {"params": agent.policy.parameters()},
        {"params": agent.value.parameters(), "lr": max(VALUE_LEARNING_RATE, schedule.learning_rate)},
    ]
    optimiser = torch.optim.Adam(groups, schedule.learning_rate, weight_decay=schedule.weight_decay)

    def epoch(random: np.random.Generator) -> float:
        rewards = []
        for _ in range(-(-len(train) * practice.visits // practice.episodes)):
            rollout = roll_out(agent, _draw(train, practice.episodes, practice, random), practice, random)
            descend(optimiser, _loss(agent, rollout))
            rewards.append(rollout.reward)
        return -float(np.mean(rewards))

    def validate(random: np.random.Generator) -> float:
        return -roll_out(
            agent,
            _draw(held_out, min(_TRIALS_EACH * len(held_out), _MOST_TRIALS), practice, random),
            practice,
        ).reward

    return agent, fit(agent, optimiser, epoch, validate, schedule, session)


def _draw(
    courses: Sequence[Course], count: int, practice: Practice, random: np.random.Generator
) -> list[Episode]:
    """Every episode has a target of its own, so that one agent serves them all."""
    episodes = []
    for index in random.integers(len(courses), size=count):
        course, target = courses[index], random.uniform(1, MAX_SKIP - 1)
        top = MAX_SKIP if random.random() < 0.9 else int(random.integers(np.ceil(target), MAX_SKIP + 1))
        frames = min(course.frames, int(target * practice.steps))
        episodes.append(
            Episode(course.cut(int(random.integers(course.frames - frames + 1)), frames), target, top)
        )
    return episodes


@torch.no_grad()
def roll_out(
    agent: Agent, episodes: Sequence[Episode], practice: Practice, random: np.random.Generator | None = None
) -> Rollout:
    """Actions are drawn from the policy, or with no `random` are its most probable."""
    walk, device = Walk(episodes), next(agent.parameters()).device
    states, actions, rewards, numbers = [], [], [], []
    while len(walk.number):
        states.append(torch.from_numpy(state(agent.design, walk)).to(device))
        logits = agent.policy(states[-1]).cpu().numpy()
        actions.append((logits + random.gumbel(size=logits.shape) if random else logits).argmax(axis=1))
        rewards.append(_step(walk, actions[-1], agent.design.shaped, practice))
        numbers.append(walk.number)
        walk.drop_ended()

    to_come, returns = np.zeros(len(episodes)), []
    for number, reward in zip(reversed(numbers), reversed(rewards), strict=True):
        to_come[number] = reward + practice.discount * to_come[number]
        returns.append(to_come[number])
    return Rollout(
        torch.cat(states),
        torch.from_numpy(np.concatenate(actions)).to(device),
        states[0].new_tensor(np.concatenate(returns[::-1])),
        float(np.concatenate(rewards).sum() / len(episodes)),
    )


def _step(walk: Walk, action: Ints, shaped: bool, practice: Practice) -> Floats:
    """Take the action. The reward is for relevance on the way, and at the end for the speed-up."""
    left, slack = walk.frame, walk.slack()
    walk.step(action)
    on_target = np.exp(-0.5 * (walk.excess / SIGMA) ** 2)
    if shaped:
        # The divergence between the output frames that the hop deserved and the one that it got.
        deserved = walk.skip / walk.fair_skip(np.stack([left, left + walk.skip], axis=1), slack)[:, 0]
        return np.asarray(deserved - 1 - deserved * np.log(deserved) + SHAPED_BONUS * on_target * walk.ended)
    document, video = np.split(walk.vectors(), 2, axis=1)
    bonus = walk.frames / (1 if practice.bonus_in_frames else walk.target)
    return np.asarray(np.where(walk.ended, bonus * on_target, (document * video).sum(axis=1)))


def _loss(agent: Agent, rollout: Rollout) -> Tensor:
    log_probabilities = agent.policy(rollout.states).log_softmax(-1)
    entropy = -(log_probabilities.exp() * log_probabilities).sum(-1)
    advantage = rollout.returns - agent.value(rollout.states)[:, 0]
    taken = log_probabilities.gather(1, rollout.actions[:, None])[:, 0]
    return torch.as_tensor(
        (advantage.square() - taken * advantage.detach() - ENTROPY_WEIGHT * entropy).mean()
    )
