"""What params.yaml chooses about the networks. A file of weights carries the designs that it was made to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import numpy as np

Cue = Literal["match", "activity", "position"]

FORMAT_VERSION = 1
SHARPNESS = 50.0
"""Attention logits for each unit of CLIP's cosine."""

MAX_SKIP = 25
NRPE_WIDTH = 50
SKIP_AWARE_WIDTH = 2 * MAX_SKIP
AHEAD = np.array([0, 8, 16, 32, 64, 96, 128, 192, 256])
"""The edges of the stretches of frames that a shaped agent sees. Braking from the top skip takes 175."""


@dataclass(frozen=True, kw_only=True)
class VdanDesign:
    variant: Literal["s", "m", "t"]
    picture: Literal["clip", "resnet50", "xclip"] = "clip"
    text: Literal["clip", "spacy", "bert"] = "clip"
    window_s: float = 0.0
    """The visual feature is the mean of the backbone's vectors over this long."""
    word_hidden: int = 32
    word_attention: int = 64
    sentence_hidden: int = 64
    sentence_attention: int = 128
    """For T, the width of the cross-attention."""
    head_hidden: int = 512
    guided: bool = True
    """Whether the picture guides the attention over sentences."""
    joint: bool = True
    """Whether that attention starts from CLIP's cosines and learns only a correction to them."""
    cues: tuple[Cue, ...] = ()
    """What places the steps in a short single take. With none, a take is treated like any other video."""

    @property
    def scorer(self) -> str:
        """Its name for --scorer."""
        return f"vdan-{self.variant}"


@dataclass(frozen=True, kw_only=True)
class AgentDesign:
    shaped: bool = True
    """Whether the agent sees the relevance ahead and is paid for its share, or has the paper's state."""
    skip_aware: bool = True
    nrpe: bool = True
    hidden: tuple[int, ...] = (64, 64)


def designs(settings: Mapping[str, Any]) -> tuple[VdanDesign, AgentDesign | None]:
    """From the settings in a file of weights."""
    agent = settings["agent"] and msgspec.convert(settings["agent"], AgentDesign)
    return msgspec.convert(settings["vdan"], VdanDesign), agent
