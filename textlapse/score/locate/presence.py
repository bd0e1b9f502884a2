"""The features that say whether a step is shown at all, and how far to trust its best moment."""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.score.locate.alignment import Alignment
from textlapse.score.locate.evidence import Evidence, stacked
from textlapse.score.locate.numerics import blurred

# The evidence for order grows with the number of steps even in an unrelated text. The fit has met no text
# longer than this, so a longer one is judged by its evidence for each step.
_LONG_TEXT_STEPS = 25


def presence_features(evidence: Evidence, alignment: Alignment) -> Floats:
    """By step and feature: its own summary and, in a narrative of one recording, the other steps' mean.

    The steps of a recipe stand or fall together. A subject in a list gets exactly what it gets alone.
    """
    own = evidence.summary()
    others = evidence.steps - 1
    # The company counts for more as it grows, as a mean does under a normal prior.
    weight = evidence.is_narrative * others / (others + 2)
    company = (own.sum(axis=0) - own) / max(others, 1) - own
    order = np.arcsinh(alignment.log_bayes_factor * min(_LONG_TEXT_STEPS / evidence.steps, 1))
    text = np.broadcast_to([1, order, alignment.in_order], (len(own), 3))
    placing = np.concatenate([alignment.summary(rows) for rows in evidence.blocks()])
    return np.hstack([own, weight * company, weight * text, weight * placing], dtype=np.float32)


def confidence_features(evidence: Evidence, chance: Floats, best: np.ndarray, presence: Floats) -> Floats:
    """By step and feature, from `chance[step, cell]`, the best cells, and the probabilities of presence."""
    peak, near, total = np.array(
        [(row[cell], blurred(row, 5)[cell], row.sum()) for row, cell in zip(chance, best, strict=True)]
    ).T
    placing = stacked([_logit(peak), _logit(near), np.log(total + 1), _logit(presence), _logit(peak.mean())])
    return np.hstack([placing, evidence.summary()])


def _logit(probability: Floats) -> Floats:
    return np.asarray(np.log((probability + 1e-3) / (1 - probability + 1e-3)))
