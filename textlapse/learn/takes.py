"""Temporal context for a short single take, in which every frame looks much like every other.

There the match with the text is weak evidence. How much the picture changes says when something happens,
and a step's wording and place in the text say how early to expect it. Those habits belong to short takes,
so no other recording is ever given to this model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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

_SIGNALS = {"own match": "match", "mean match": "match", "change": "activity", "novelty": "activity"}
_LAGS_S = np.array([-5.0, -2.0, 0.0, 2.0, 5.0])
_NOW = len(_LAGS_S) // 2
_SPREAD_S = 1.5
_WAVES = 5
_STEPS_EACH_EPOCH = 10


def is_take(embeddings: Embeddings) -> bool:
    variety = 1 - float(np.square(embeddings.vectors.mean(axis=0)).sum())
    return embeddings.duration_s <= LONGEST_S and variety <= MOST_VARIETY


@dataclass(frozen=True)
class Evidence:
    """A row for each step at each sample, step by step."""

    signals: Floats
    """Each of `_SIGNALS`, at every lag."""
    place: Floats
    step: np.ndarray
    sample: np.ndarray
    """Indices into `wording` and `look`."""
    wording: Floats
    look: Floats
    """How each sample differs from the take's mean."""

    @classmethod
    def of(cls, clip: Embeddings, sentences: Sequence[Sentence], reading: Reading | None) -> "Evidence":
        """With no `reading`, the picture is not looked at."""
        wording, time_s = np.stack([sentence.clip for sentence in sentences]), clip.time_s
        steps, samples = len(wording), len(time_s)
        step, sample = np.divmod(np.arange(steps * samples), samples)
        through, order = time_s[sample] / clip.duration_s, (step + 0.5) / steps
        sizes = np.broadcast_to([1 / steps, clip.duration_s / LONGEST_S], (len(step), 2))
        place = np.column_stack([through, order, np.abs(through - order), sizes])
        if not reading:
            nothing = np.zeros((len(step), len(_SIGNALS), len(_LAGS_S)))
            return cls(nothing, place, step, sample, wording, np.zeros_like(clip.vectors))

        look = clip.vectors - clip.vectors.mean(axis=0)
        match = SHARPNESS * wording @ look.T + reading.learned
        change = np.diff(look, axis=0, prepend=look[:2][-1:])
        signals = np.stack(np.broadcast_arrays(match, match.mean(axis=0), _size(change), _size(look)), axis=1)
        signals -= signals.mean(axis=-1, keepdims=True)
        taps = np.exp(-0.5 * ((time_s[:, None, None] + _LAGS_S[:, None] - time_s) / _SPREAD_S) ** 2)
        taps /= np.maximum(taps.sum(axis=-1, keepdims=True), 1)
        lagged = np.einsum("kcm,nlm->kncl", signals, taps, optimize=True)[step, sample]
        return cls(lagged, place, step, sample, wording, taps[:, _NOW] @ look)

    @classmethod
    def join(cls, parts: Sequence["Evidence"]) -> "Evidence":
        steps = samples = 0
        shifted = []
        for part in parts:
            shifted.append(vars(replace(part, step=part.step + steps, sample=part.sample + samples)))
            steps, samples = steps + len(part.wording), samples + len(part.look)
        return cls(**{name: np.concatenate([part[name] for part in shifted]) for name in shifted[0]})


def _size(vectors: Floats) -> Floats:
    """Lengths against their mean. The floor keeps the noise of a still picture from counting."""
    length = np.linalg.norm(vectors, axis=1)
    return np.asarray(3 * np.minimum(length / max(length.mean(), 0.1), 3))


class TakeModel(nn.Module):
    """The log odds that a step is on screen, as a sum over the cues."""

    def __init__(self, cues: Sequence[Cue], width: int) -> None:
        super().__init__()
        self.cues = tuple(cues)
        self.used = nn.Buffer(torch.tensor([cue in cues for cue in _SIGNALS.values()])[:, None])
        self.taps = nn.Parameter(torch.zeros(len(_SIGNALS), len(_LAGS_S)))
        nn.init.constant_(self.taps.data[0], 0.2)
        self.offset = nn.Parameter(torch.tensor(-1.0))
        self.by_place = nn.Sequential(nn.Linear(5, 32), nn.ReLU(), nn.Linear(32, 1))
        self.wording_scale, self.look_scale = Standardise(width), Standardise(width)
        self.by_wording = nn.Parameter(torch.zeros(width, _WAVES + 2))
        self.by_look = nn.Parameter(torch.zeros(width))

    def forward(self, evidence: Evidence) -> Tensor:
        tensor, width = self.taps.new_tensor, len(self.by_look)
        signals, place = tensor(evidence.signals) * self.used, tensor(evidence.place)
        odds = signals.flatten(1) @ self.taps.flatten() + self.offset
        if "activity" in self.cues:
            odds = odds + (self.look_scale(tensor(evidence.look)) @ self.by_look / width)[evidence.sample]
        waves = torch.cos(torch.pi * place[:, :1] * tensor(range(_WAVES)))
        if "position" in self.cues:
            odds = odds + self.by_place(4 * place - 2)[:, 0]
        else:
            waves[:, 1:] = 0
        # The wording says how early and long a step tends to be, how lively, and whether the match with
        # it comes before it or after: a door is still open once it has been opened.
        match, _, change, _ = signals.unbind(1)
        traits = torch.column_stack([waves, change[:, 1:-1].mean(1), match[:, _NOW + 1] - match[:, _NOW - 1]])
        expected = self.wording_scale(tensor(evidence.wording)) @ self.by_wording / width
        return torch.as_tensor(odds + (expected[evidence.step] * traits).sum(-1))

    def penalty(self) -> Tensor:
        """On the weights that are many enough to learn the takes by heart."""
        return 1.5 * self.by_wording.square().mean() + 3 * self.by_look.square().mean()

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
    model.wording_scale.adapt(evidence.wording)
    model.look_scale.adapt(evidence.look)
    model.to(session.torch_device)
    optimiser = torch.optim.Adam(model.parameters(), schedule.learning_rate)

    def loss(evidence: Evidence, labels: Floats) -> Tensor:
        return binary_cross_entropy_with_logits(model(evidence), model.taps.new_tensor(labels))

    def epoch(random: np.random.Generator) -> float:
        for _ in range(_STEPS_EACH_EPOCH):
            last = descend(optimiser, loss(evidence, labels) + schedule.weight_decay * model.penalty())
        return last

    return model, fit(model, optimiser, epoch, lambda random: loss(*held).item(), schedule, session)
