"""FFNet (Lan et al. 2018), as a baseline: Q-learning of how far to jump, from labels and with no text.

CLIP's vectors stand in for AlexNet's.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from features.train.loop import Curve, Session, descend, fit
from features.train.schedule import Schedule
from textlapse.core.arrays import Floats
from textlapse.core.spans import Span, nearest_sample
from textlapse.extract.clip import WIDTH
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.agent import perceptron
from textlapse.networks.vdan import Standardise
from textlapse.pace.agent.walk import FPS

Labelled = tuple[Embeddings, Sequence[Span]]

JUMPS = 25
_DISCOUNT = 0.8
_TRANSITIONS = 128
_LEAST_EXPLORATION = 0.1
_NEARBY = np.exp(-0.5 * np.arange(-4, 5) ** 2) / np.sqrt(2 * np.pi)


class FfNet(nn.Sequential):
    """The value of each jump from 1 to 25 frames."""

    def __init__(self) -> None:
        super().__init__()
        self.scale = Standardise(WIDTH)
        self.layers = perceptron([WIDTH, 400, 200, 100, JUMPS])
        self.updates = nn.Buffer(torch.zeros(()))

    def values(self, vectors: Floats) -> torch.Tensor:
        """By vector and jump, the Q-value."""
        return torch.as_tensor(self(self.updates.new_tensor(vectors)))

    @torch.no_grad()
    def path(self, embeddings: Embeddings) -> Floats:
        """The times of the frames that the best jumps land on."""
        jumps = (1 + self.values(embeddings.vectors).argmax(1).cpu().numpy())[_samples(embeddings)].tolist()
        frames = [0]
        while frames[-1] < len(jumps):
            frames.append(frames[-1] + jumps[frames[-1]])
        return np.asarray(np.divide(frames[1:-1], FPS))


class _Environment:
    """Labelled videos end to end, as one loop."""

    def __init__(self, videos: Sequence[Labelled]) -> None:
        firsts = np.cumsum([0, *(len(embeddings.time_s) for embeddings, _ in videos)])
        samples, labels = [], []
        for (embeddings, spans), first in zip(videos, firsts, strict=False):
            samples.append(first + _samples(embeddings))
            time_s = np.arange(len(samples[-1])) / FPS
            labels.append(np.any([(start <= time_s) & (time_s < end) for start, end in spans], axis=0))
        self.vectors = np.concatenate([embeddings.vectors for embeddings, _ in videos])
        self.sample, label = np.concatenate(samples), np.concatenate(labels)
        self._relevant_before = np.cumsum(np.concatenate([[0], label, np.resize(label, JUMPS)]))
        self._landing = np.convolve(label, _NEARBY)[4:-4]

    def jump(self, frame: np.ndarray, jump: np.ndarray) -> tuple[np.ndarray, Floats]:
        """Where it lands, and its reward."""
        relevant = self._relevant_before[frame + jump] - self._relevant_before[frame + 1]
        landed = (frame + jump) % len(self.sample)
        return landed, (0.8 * (jump - 1 - relevant) - relevant) / JUMPS + self._landing[landed]


def train_ffnet(
    train: Sequence[Labelled], held_out: Sequence[Labelled], schedule: Schedule, session: Session
) -> tuple[FfNet, Curve]:
    """The validation loss is minus the mean reward of the best jumps."""
    torch.manual_seed(session.seed)
    environment, held, network = _Environment(train), _Environment(held_out), FfNet()
    network.scale.adapt(environment.vectors)
    network.to(session.torch_device)
    optimiser = torch.optim.RMSprop(network.parameters(), schedule.learning_rate)
    # An epoch is about one pass over the videos.
    updates = -(-2 * len(environment.sample) // (JUMPS * _TRANSITIONS))

    def epoch(random: np.random.Generator) -> float:
        frame, losses = random.integers(len(environment.sample), size=_TRANSITIONS), []
        for _ in range(updates):
            network.updates.add_(1)
            exploration = max(1 - float(network.updates) / (schedule.epochs * updates), _LEAST_EXPLORATION)
            values = network.values(environment.vectors[environment.sample[frame]])
            explores = random.random(_TRANSITIONS) < exploration
            action = np.where(explores, random.integers(JUMPS, size=_TRANSITIONS), values.argmax(1).cpu())
            frame, reward = environment.jump(frame, action + 1)
            with torch.no_grad():
                to_come = network.values(environment.vectors[environment.sample[frame]]).amax(1)
            error = values[np.arange(_TRANSITIONS), action] - values.new_tensor(reward) - _DISCOUNT * to_come
            losses.append(descend(optimiser, error.square().mean()))
        return float(np.mean(losses))

    def validate(random: np.random.Generator) -> float:
        jump = 1 + network.values(held.vectors).argmax(1).cpu().numpy()[held.sample]
        return -float(held.jump(np.arange(len(jump)), jump)[1].mean())

    return network, fit(network, optimiser, epoch, validate, schedule, session)


def _samples(embeddings: Embeddings) -> np.ndarray:
    frames = np.arange(max(round(embeddings.duration_s * FPS), 1), dtype=float)
    return nearest_sample(embeddings.time_s * FPS, frames)
