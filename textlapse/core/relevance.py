"""What every scorer gives and every style takes: how much each moment of a recording matters."""

from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats


@dataclass(frozen=True)
class Visit:
    """A stretch of the recording in which one step is on screen."""

    step: int
    """An index into the steps. A scorer with no text numbers its highlights here."""
    start_s: float
    end_s: float
    best_s: float
    """The moment that shows the step best."""
    confidence: float
    """From 0 to 1: how sure the scorer is that this stretch shows the step."""


@dataclass(frozen=True)
class Relevance:
    duration_s: float
    time_s: Floats
    """When the recording was sampled: rising, and not always evenly spaced."""
    score: Floats
    """From 0 to 1, for each sample."""
    steps: tuple[str, ...] = ()
    visits: tuple[Visit, ...] = ()
    """In time order, without overlap. A step with no visit was not found."""

    @classmethod
    def even(cls, duration_s: float) -> "Relevance":
        """Nothing matters more than anything else."""
        return cls(duration_s, np.array([0.0]), np.array([0.0]))
