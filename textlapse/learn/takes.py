"""Temporal context for a short single take, in which every frame looks much like every other.

There the match with the text is weak evidence. How much the picture changes says when something happens,
and a step's wording and place in the text say how early to expect it. Those habits belong to short takes,
so no other recording is ever given to this model.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from textlapse.extract.embeddings import Embeddings
from textlapse.learn.fitting import Curve, Session, descend, fit
from textlapse.learn.inputs import Reading, Sentence
from textlapse.learn.settings import Cue, Schedule
from textlapse.learn.vdan import SHARPNESS, Standardise
from textlapse.relevance import Floats

LONGEST_S = 90.0
MOST_VARIETY = 0.19
"""The mean cosine distance between samples. Edited video lies above this."""

_LAGS_S = np.array([-5.0, -2.0, 0.0, 2.0, 5.0])
_SPREAD_S = 1.5
_WAVES = 4
_STEPS_EACH_EPOCH = 10


def is_take(embeddings: Embeddings) -> bool:
    variety = 1 - float(np.square(embeddings.vectors.mean(axis=0)).sum())
    return embeddings.duration_s <= LONGEST_S and variety <= MOST_VARIETY


@dataclass(frozen=True)
class Evidence:
    """A row for each step at each sample, step by step."""

    seen: Floats
    """VDAN's logit and the activity, each at every lag."""
    place: Floats
    step: np.ndarray
    """An index into `wording`."""
    wording: Floats

    @classmethod
    def of(cls, clip: Embeddings, sentences: Sequence[Sentence], reading: Reading | None) -> "Evidence":
        """With no `reading`, the picture is not looked at."""
        wording, time_s = np.stack([sentence.clip for sentence in sentences]), clip.time_s
        shape = len(wording), len(time_s)
        seen = np.zeros((*shape, 2, len(_LAGS_S)))
        if reading:
            change = np.linalg.norm(np.diff(clip.vectors, axis=0, prepend=clip.vectors[:1]), axis=1)
            change[0] = change[:2].max()
            # The floor keeps the noise of a still picture from counting as activity.
            activity = np.broadcast_to(np.minimum(change / max(change.mean(), 0.1), 3), shape)
            cues = np.stack([SHARPNESS * wording @ clip.vectors.T + reading.learned, 3 * activity], axis=1)
            apart_s = time_s[:, None, None] + _LAGS_S[:, None] - time_s
            taps = np.exp(-0.5 * (apart_s / _SPREAD_S) ** 2)
            taps /= np.maximum(taps.sum(axis=-1, keepdims=True), 1)
            seen = np.einsum("kcm,nlm->kncl", cues - cues.mean(axis=-1, keepdims=True), taps)
        through = np.broadcast_to(time_s / clip.duration_s, shape)
        order = np.broadcast_to((np.arange(shape[0])[:, None] + 0.5) / shape[0], shape)
        counts = [np.full(shape, 1 / shape[0]), np.full(shape, clip.duration_s / LONGEST_S)]
        place = np.stack([through, order, np.abs(through - order), *counts], axis=-1)
        rows = shape[0] * shape[1]
        return cls(seen.reshape(rows, 2, -1), place.reshape(rows, -1), np.arange(rows) // shape[1], wording)

    @classmethod
    def join(cls, parts: Sequence["Evidence"]) -> "Evidence":
        firsts = np.cumsum([0, *(len(part.wording) for part in parts)])
        return cls(
            np.concatenate([part.seen for part in parts]),
            np.concatenate([part.place for part in parts]),
            np.concatenate([part.step + first for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.wording for part in parts]),
        )


class TakeModel(nn.Module):
    """The log odds that a step is on screen, as a sum over the cues."""

    def __init__(self, cues: Sequence[Cue], text_width: int) -> None:
        super().__init__()
        self.cues = tuple(cues)
        self.used = nn.Buffer(torch.tensor(["match" in cues, "activity" in cues])[:, None])
        self.taps = nn.Parameter(torch.tensor([[0.2], [0.0]]).repeat(1, len(_LAGS_S)))
        self.offset = nn.Parameter(torch.tensor(-1.0))
        self.by_place = nn.Sequential(nn.Linear(5, 32), nn.ReLU(), nn.Linear(32, 1))
        self.scale = Standardise(text_width)
        self.by_wording = nn.Parameter(torch.zeros(text_width, _WAVES))

    def forward(self, evidence: Evidence) -> Tensor:
        seen, place, wording = map(self.taps.new_tensor, (evidence.seen, evidence.place, evidence.wording))
        odds = seen.flatten(1) @ (self.taps * self.used).flatten() + self.offset
        if "position" in self.cues:
            waves = torch.cos(torch.pi * place[:, :1] * place.new_tensor(range(1, _WAVES + 1)))
            strength = self.scale(wording) @ self.by_wording / len(self.by_wording)
            odds = odds + self.by_place(4 * place - 2)[:, 0] + (strength[evidence.step] * waves).sum(-1)
        return odds

    @torch.inference_mode()
    def probability(self, evidence: Evidence) -> Floats:
        """By step and sample."""
        return np.asarray(self(evidence).sigmoid().view(len(evidence.wording), -1))


def train_takes(
    cues: Sequence[Cue],
    train: Sequence[tuple[Evidence, Floats]],
    held_out: Sequence[tuple[Evidence, Floats]],
    schedule: Schedule,
    session: Session,
) -> tuple[TakeModel, Curve]:
    """Each take comes with its labels: by step and sample, whether the step is on screen."""
    torch.manual_seed(session.seed)
    (evidence, labels), held = (
        (Evidence.join([seen for seen, _ in takes]), np.concatenate([shown.ravel() for _, shown in takes]))
        for takes in (train, held_out)
    )
    model = TakeModel(cues, evidence.wording.shape[1])
    model.scale.adapt(evidence.wording)
    model.to(session.torch_device)
    optimiser = torch.optim.Adam(model.parameters(), schedule.learning_rate)

    def loss(evidence: Evidence, labels: Floats) -> Tensor:
        return binary_cross_entropy_with_logits(model(evidence), model.taps.new_tensor(labels))

    def epoch(random: np.random.Generator) -> float:
        for _ in range(_STEPS_EACH_EPOCH):
            penalty = schedule.weight_decay * model.by_wording.square().mean()
            last = descend(optimiser, loss(evidence, labels) + penalty)
        return last

    return model, fit(model, optimiser, epoch, lambda random: loss(*held).item(), schedule, session)
