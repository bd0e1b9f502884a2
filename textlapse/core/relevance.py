"""What every scorer gives and every style takes: how much each moment of a recording matters."""

from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import Span

SURE = 0.7
"""A step that was found with less confidence than this is unsure."""


@dataclass(frozen=True)
class Visit:
    """A stretch of the recording in which one step, or one highlight, is on screen."""

    group: int
    """Visits of the same thing share this. It is the step's index if there are steps."""
    start_s: float
    end_s: float
    best_s: float
    """The moment that shows the step best."""
    confidence: float
    """From 0 to 1: how sure the scorer is that this stretch shows the step."""
    primary: bool = False
    """It holds the moment to which the alignment assigned the step. The step's other visits are extras."""

    @property
    def step(self) -> int:
        """For one of `Relevance.step_visits`, the index of its step."""
        return self.group


@dataclass(frozen=True)
class Answer:
    """How sure a scorer is of where it placed one step, and where else the step may be."""

    confidence: float
    """The calibrated probability that the step is placed right: 0 if it was not found."""
    candidates: tuple[Span, ...]
    """Up to three places, the chosen one first. A step that was not found may still have some."""


@dataclass(frozen=True)
class Relevance:
    """A score over time, and the visits in which the steps or the highlights are on screen."""

    duration_s: float
    time_s: Floats
    """When the recording was sampled: rising, and not always evenly spaced."""
    score: Floats
    """From 0 to 1, for each sample."""
    steps: tuple[str, ...] = ()
    visits: tuple[Visit, ...] = ()
    """In time order, without overlap. A step with no visit was not found."""
    answers: tuple[Answer, ...] = ()
    """One for each step, or none from a scorer that cannot say."""
    fits: bool = True
    """False if the text as a whole does not describe this recording."""

    @property
    def step_visits(self) -> tuple[Visit, ...]:
        """The visits, unless they are highlights."""
        return self.visits if self.steps else ()

    @classmethod
    def even(cls, duration_s: float) -> "Relevance":
        """Nothing matters more than anything else."""
        return cls(duration_s, np.array([0.0]), np.array([0.0]))
