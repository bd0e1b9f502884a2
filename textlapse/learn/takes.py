"""The model that places steps in a short single take from its `evidence`, and its training."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from textlapse.learn.evidence import LAGS_S, NOW, PLACE_WIDTH, SIGNALS, Evidence
from textlapse.learn.fitting import Curve, Session, descend, fit
from textlapse.learn.settings import Cue, Schedule
from textlapse.learn.vdan import Standardise
from textlapse.relevance import Floats

_WAVES = 5
_STEPS_EACH_EPOCH = 10


class TakeModel(nn.Module):
    """The log odds that a step is on screen, as a sum over the cues."""

    def __init__(self, cues: Sequence[Cue], width: int) -> None:
        super().__init__()
        self.cues = tuple(cues)
        self.used = nn.Buffer(torch.tensor([cue in cues for cue in SIGNALS.values()])[:, None])
        self.taps = nn.Parameter(torch.zeros(len(SIGNALS), len(LAGS_S)))
        nn.init.constant_(self.taps.data[0], 0.2)
        self.offset = nn.Parameter(torch.tensor(-1.0))
        self.by_place = nn.Sequential(nn.Linear(PLACE_WIDTH, 32), nn.ReLU(), nn.Linear(32, 1))
        self.wording_scale, self.look_scale = Standardise(width), Standardise(width)
        self.by_wording = nn.Parameter(torch.zeros(width, _WAVES + 2))
        self.by_look = nn.Parameter(torch.zeros(width))

    def forward(
        self, signals: Tensor, place: Tensor, step: Tensor, sample: Tensor, wording: Tensor, look: Tensor
    ) -> Tensor:
        """From the parts of an `Evidence`."""
        signals, width = signals * self.used, len(self.by_look)
        odds = signals.flatten(1) @ self.taps.flatten() + self.offset
        if "activity" in self.cues:
            odds = odds + (self.look_scale(look) @ self.by_look / width)[sample]
        turns = torch.arange(_WAVES, device=place.device)
        waves = torch.cos(torch.pi * place[:, :1] * turns)
        if "position" in self.cues:
            odds = odds + self.by_place(4 * place - 2)[:, 0]
        else:
            waves = waves * (turns == 0)
        # The wording says how early and long a step tends to be, how lively, and whether the match with
        # it comes before it or after: a door is still open once it has been opened.
        match, _, change, _ = signals.unbind(1)
        lively, lasting = change[:, 1:-1].mean(1), match[:, NOW + 1] - match[:, NOW - 1]
        traits = torch.cat([waves, lively[:, None], lasting[:, None]], dim=1)
        expected = self.wording_scale(wording) @ self.by_wording / width
        return torch.as_tensor(odds + (expected[step] * traits).sum(-1))

    def penalty(self) -> Tensor:
        """On the weights that are many enough to learn the takes by heart."""
        return 1.5 * self.by_wording.square().mean() + 3 * self.by_look.square().mean()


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
        odds = model(*(torch.tensor(part, device=model.taps.device) for part in evidence.arrays))
        return binary_cross_entropy_with_logits(odds, odds.new_tensor(labels))

    def epoch(random: np.random.Generator) -> float:
        for _ in range(_STEPS_EACH_EPOCH):
            last = descend(optimiser, loss(evidence, labels) + schedule.weight_decay * model.penalty())
        return last

    return model, fit(model, optimiser, epoch, lambda random: loss(*held).item(), schedule, session)
