"""A trained model as functions of arrays, so that what uses it need not know whether torch runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from textlapse.networks.designs import AgentDesign, VdanDesign

Network = Callable[..., Sequence[NDArray[Any]]]


@dataclass(frozen=True)
class Networks:
    """`Model.graphs` shows what each one takes."""

    design: VdanDesign
    agent_design: AgentDesign | None
    sentences: Network
    document: Network
    takes: Network | None = None
    policy: Network | None = None
