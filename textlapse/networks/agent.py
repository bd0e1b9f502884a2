"""The agent of Ramos et al. (SFF-RL): the networks of its policy and its baseline."""

from collections.abc import Sequence
from itertools import pairwise

from torch import nn

from textlapse.networks.designs import AHEAD, NRPE_WIDTH, SKIP_AWARE_WIDTH, AgentDesign
from textlapse.networks.vdan import WIDTH

_STRETCHES = len(AHEAD) - 1


class Agent(nn.Module):
    def __init__(self, design: AgentDesign) -> None:
        super().__init__()
        self.design = design
        codes = design.nrpe * NRPE_WIDTH + design.skip_aware * SKIP_AWARE_WIDTH
        shaped = 4 + _STRETCHES + design.skip_aware * (_STRETCHES + 1)
        seen = shaped if design.shaped else 2 * WIDTH
        self.width = seen + codes
        """Of `policy.state`."""
        self.policy, self.value = (perceptron([self.width, *design.hidden, ends]) for ends in (3, 1))
        if design.shaped:
            # NRPE's quick waves are noise until proved otherwise.
            for network in (self.policy, self.value):
                nn.init.zeros_(network.get_parameter("0.weight").data[:, seen:])


def perceptron(widths: Sequence[int]) -> nn.Sequential:
    """Linear layers of these widths, with ReLU between them."""
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
    for layer in layers:
        nn.init.xavier_uniform_(layer.weight)
    return nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])
