"""A trained scorer, with its agent if it has one, as one file of weights."""

from dataclasses import asdict, dataclass

import torch
from torch import Tensor, nn

from textlapse.extract.clip import WIDTH as CLIP_WIDTH
from textlapse.networks.agent import Agent
from textlapse.networks.designs import FORMAT_VERSION, designs
from textlapse.networks.evidence import LAGS_S, PLACE_WIDTH, SIGNALS
from textlapse.networks.graphs import Networks
from textlapse.networks.takes import TakeModel
from textlapse.networks.tensors import arrays_of, on_arrays, restore
from textlapse.networks.vdan import UnpaddedSentences, Vdan
from textlapse.storage.weights import Weights


@dataclass(frozen=True)
class Model:
    vdan: Vdan
    takes: TakeModel | None = None
    agent: Agent | None = None

    @classmethod
    def of(cls, weights: Weights) -> "Model":
        """The model that a file of weights holds."""
        saved = weights.settings
        design, agent_design = designs(saved)
        model = cls(
            Vdan(design, *saved["widths"]),
            TakeModel(design.cues, CLIP_WIDTH) if saved["takes"] else None,
            Agent(agent_design) if agent_design else None,
        )
        for name, part in vars(model).items():
            if part:
                restore(part.eval(), weights.tensors, f"{name}.")
        return model

    def networks(self) -> Networks:
        """Run by torch, as the pipeline has them. A user's run has them `converted`."""
        networks = {name: on_arrays(module) for name, (module, _) in self.graphs().items()}
        return Networks(self.vdan.design, self.agent.design if self.agent else None, **networks)

    def graphs(self) -> dict[str, tuple[nn.Module, tuple[Tensor, ...]]]:
        """Each of the `Networks`, with example inputs to trace it by."""
        pictures, steps, words = 2, 3, 4
        picture_width, text_width = self.vdan.widths
        zeros, sentences = torch.zeros, UnpaddedSentences(self.vdan)
        tokens = zeros(steps, words, text_width)
        document = zeros(pictures, picture_width), sentences(tokens).detach()[None], zeros(pictures, steps)
        graphs: dict[str, tuple[nn.Module, tuple[Tensor, ...]]] = {
            "sentences": (sentences, (tokens,)),
            "document": (self.vdan, document),
        }
        if self.takes:
            rows = zeros(steps * pictures, dtype=torch.int64)
            cues = zeros(len(rows), len(SIGNALS), len(LAGS_S)), zeros(len(rows), PLACE_WIDTH)
            vectors = zeros(steps, CLIP_WIDTH), zeros(pictures, CLIP_WIDTH)
            graphs["takes"] = self.takes, (*cues, rows, rows.clone(), *vectors)
        if self.agent:
            graphs["policy"] = self.agent.policy, (zeros(pictures, self.agent.width),)
        return graphs

    def weights(self) -> Weights:
        """As `of` reads it."""
        settings = {
            "vdan": asdict(self.vdan.design),
            "widths": self.vdan.widths,
            "takes": bool(self.takes),
            "agent": asdict(self.agent.design) if self.agent else None,
        }
        parts = [arrays_of(part, f"{name}.") for name, part in vars(self).items() if part]
        tensors = {name: array for part in parts for name, array in part.items()}
        return Weights(self.vdan.design.scorer, FORMAT_VERSION, tensors, settings)
