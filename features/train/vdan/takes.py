"""Training the model of short single takes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from features.train.loop import Curve, Session, descend, fit
from features.train.schedule import Schedule
from textlapse.core.arrays import Floats
from textlapse.networks.designs import Cue
from textlapse.networks.evidence import Evidence
from textlapse.networks.takes import TakeModel

_STEPS_EACH_EPOCH = 10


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
