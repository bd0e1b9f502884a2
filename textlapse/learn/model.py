"""A trained scorer, with its agent if it has one, as one file of weights."""

from dataclasses import asdict, dataclass

import msgspec

from textlapse.extract.clip import WIDTH as CLIP_WIDTH
from textlapse.learn.agent import Agent
from textlapse.learn.fitting import arrays_of, restore
from textlapse.learn.settings import FORMAT_VERSION, AgentDesign, VdanDesign
from textlapse.learn.takes import TakeModel
from textlapse.learn.vdan import Vdan
from textlapse.weights import Weights


@dataclass(frozen=True)
class Model:
    vdan: Vdan
    takes: TakeModel | None = None
    agent: Agent | None = None

    @classmethod
    def of(cls, weights: Weights) -> "Model":
        saved = weights.settings
        design = msgspec.convert(saved["vdan"], VdanDesign)
        model = cls(
            Vdan(design, *saved["widths"]),
            TakeModel(design.cues, CLIP_WIDTH) if saved["takes"] else None,
            Agent(msgspec.convert(saved["agent"], AgentDesign)) if saved["agent"] else None,
        )
        for name, part in vars(model).items():
            if part:
                restore(part.eval(), weights.tensors, f"{name}.")
        return model

    def weights(self) -> Weights:
        settings = {
            "vdan": asdict(self.vdan.design),
            "widths": self.vdan.widths,
            "takes": bool(self.takes),
            "agent": asdict(self.agent.design) if self.agent else None,
        }
        parts = [arrays_of(part, f"{name}.") for name, part in vars(self).items() if part]
        tensors = {name: array for part in parts for name, array in part.items()}
        return Weights(self.vdan.design.scorer, FORMAT_VERSION, tensors, settings)
