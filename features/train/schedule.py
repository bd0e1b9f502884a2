"""How long and how fast a network is trained."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int
    learning_rate: float
    patience: int = 3
    """Training stops after this many epochs with no gain in validation loss."""
    weight_decay: float = 0.0
