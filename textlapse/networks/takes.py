"""The model that places steps in a short single take from its `evidence`."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from textlapse.networks.designs import Cue
from textlapse.networks.evidence import LAGS_S, NOW, PLACE_WIDTH, SIGNALS
from textlapse.networks.vdan import Standardise

_WAVES = 5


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
