"""What the scorer is given: unit vectors from any picture model and any sentence model, and times."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.transcript import Cue
from textlapse.extract.embeddings import Embeddings

CARD_PROMPTS = ("a title card with text", "a logo on a plain background", "a black screen")
TALK_PROMPTS = (
    "Hello and welcome, today I am going to show you how to make this.",
    "Here is a list of everything that you will need.",
    "Now I'm going to put this in here, like so.",
    "It looks great, and I really love how it turned out.",
    "Thanks for watching, please subscribe and see you next time.",
)
"""The parts of a narration, so that a step that is announced can be told from one that is being done."""
PAUSE_S = 1.0
"""Lines closer together than this may be halves of one sentence."""


@dataclass(frozen=True)
class Pictures:
    """Every vector is in the picture model's space."""

    embeddings: Embeddings
    steps: Sequence[Floats]
    """For each step, a vector per sentence."""
    neutral: Floats
    """Everyday descriptions of video. Their cosines give the zero and the unit of every other."""
    cards: Floats
    """The vectors of CARD_PROMPTS."""
    correction: Floats | None = None
    """By step and sample, what another scorer adds to the cosines."""


@dataclass(frozen=True)
class Speech:
    """Every vector is in the sentence model's space."""

    lines: Sequence[Cue]
    """At least one, in order."""
    passages: Floats
    """A vector for each of `passages(lines)`."""
    steps: Sequence[Floats]
    """For each step, a vector per sentence."""
    talk: Floats
    """The vectors of TALK_PROMPTS."""
    same_language: bool = True
    """Whether the steps' own words could be heard. If not, their absence counts for nothing."""


def passages(lines: Sequence[Cue]) -> list[str]:
    """Each line alone and then, if its sentence runs on, with the next: subtitles break anywhere."""
    return [line.text for line in lines] + [f"{lines[n].text} {lines[n + 1].text}" for n in running_on(lines)]


def running_on(lines: Sequence[Cue]) -> list[int]:
    """The indices of the lines whose sentence goes on in the next."""
    return [
        index
        for index, (line, after) in enumerate(pairwise(lines))
        if after.start - line.end < PAUSE_S and not line.text.endswith((".", "?", "!"))
    ]


def best_sentence(steps: Sequence[Floats], columns: Floats) -> Floats:
    """By step and column, the greatest cosine of the step's sentences."""
    firsts = np.cumsum([0, *map(len, steps)])[:-1]
    return np.asarray(np.maximum.reduceat(np.concatenate(steps) @ columns, firsts))
