"""Where each step of a text is in a recording, and how sure that is, by a small fitted model.

Pictures and narration become evidence on a grid of time. One network places each step by its own evidence;
the alignment adds what order implies; a second network gives the chance that the step is going on in each
cell. Two more say whether the step is shown at all, and whether its best moment is right.
"""

from collections.abc import Callable, Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Answer, Relevance
from textlapse.score.locate import moments
from textlapse.score.locate.alignment import Alignment
from textlapse.score.locate.evidence import Evidence
from textlapse.score.locate.inputs import CARD_PROMPTS, TALK_PROMPTS, Pictures, Speech, passages
from textlapse.score.locate.model import Model, Network
from textlapse.score.locate.numerics import expit
from textlapse.score.locate.presence import confidence_features, presence_features

__all__ = ["CARD_PROMPTS", "TALK_PROMPTS", "Model", "Pictures", "Speech", "locate", "passages"]

FOUND = 0.5
UNSAID = 1.0
"""The most that a narration can take off the log odds that the pictures give."""
FITS = 1 / 3
"""A narrative of a recording does not fit it if less than this share of its steps is expected to be there."""


def locate(
    steps: Sequence[str], pictures: Pictures, speech: Speech | None, model: Model, found_above: float = FOUND
) -> Relevance:
    """Place each step whose probability of being shown at all is over `found_above`."""
    evidence = Evidence(steps, pictures, speech)
    grid = evidence.grid
    alignment = align(evidence, model.moment)
    presence = presences(evidence, alignment, model.moment, model.presence)
    found = presence > found_above
    chance = chances(evidence, alignment, model.extent)
    score = moments.some_step(chance, found * presence)
    best = moments.best_cells(chance, score, found & (alignment.in_order > 0.5))
    confidence = found * expit(model.confidence(confidence_features(evidence, chance, best, presence)))
    answers = tuple(
        Answer(float(confidence[step]), moments.candidates(chance[step], cell, grid))
        for step, cell in enumerate(best)
    )
    visits = moments.visits(chance, best, found, score, grid)
    fits = bool(found.any() and (presence.mean() >= FITS or not evidence.is_narrative))
    return Relevance(grid.duration_s, grid.time_s, score, tuple(steps), visits, answers=answers, fits=fits)


def align(evidence: Evidence, moment: Network) -> Alignment:
    """Place each step by its own evidence, and add what order implies."""
    # A narrative is usually in the order of the recording, and a list of subjects seldom.
    log_odds = 1.0 if evidence.is_narrative else -2.0
    return Alignment(
        _by_cell(evidence, lambda rows: moment(evidence.channels(rows))), evidence.pace, log_odds
    )


def presences(evidence: Evidence, alignment: Alignment, moment: Network, presence: Network) -> Floats:
    """By step, the probability that it is shown at all. Talk of other things cannot hide what is plain."""
    logits = presence(presence_features(evidence, alignment))
    if unheard := evidence.unheard():
        logits = np.maximum(logits, presence(presence_features(unheard, align(unheard, moment))) - UNSAID)
    return np.asarray(expit(logits))


def extent_features(evidence: Evidence, alignment: Alignment, rows: slice) -> Floats:
    """By step, cell and feature, what the extent network sees."""
    return np.concatenate([evidence.channels(rows), alignment.channels(rows)], axis=-1)


def chances(evidence: Evidence, alignment: Alignment, extent: Network) -> Floats:
    """By step and cell, the probability that the step is going on, if it is shown at all."""
    return _by_cell(evidence, lambda rows: expit(extent(extent_features(evidence, alignment, rows))))


def _by_cell(evidence: Evidence, compute: Callable[[slice], Floats]) -> Floats:
    values = np.empty((evidence.steps, evidence.grid.cells), np.float32)
    for rows in evidence.blocks():
        values[rows] = compute(rows)
    return values
