"""How well scores order the clips of one video."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import kendalltau
from sklearn.metrics import average_precision_score, ndcg_score

from features.train.highlight.ratings import is_highlight
from textlapse.core.arrays import Floats
from textlapse.core.plan import Plan


def average_precision(score: Floats, rating: Floats) -> float:
    """The mean precision at the ranks of the highlights, or NaN if there are none. Ties earn no luck."""
    wanted = is_highlight(rating)
    return float(average_precision_score(wanted, score)) if wanted.any() else np.nan


def ndcg(score: Floats, rating: Floats, depth: int) -> float:
    """With a gain of 2 ** rating - 1. Clips of equal score share their gains."""
    gain = 2.0 ** (rating - min(rating.min(), 0)) - 1
    return float(ndcg_score([gain], [score], k=depth)) if np.ptp(rating) else np.nan


def kendall_tau(score: Floats, raters: Sequence[Floats]) -> float:
    """Tau-b against each rater who made any distinction, averaged. A constant score earns 0."""
    taus = [kendalltau(score, own).statistic if np.ptp(score) else 0.0 for own in raters if np.ptp(own)]
    return float(np.mean(taus)) if taus else np.nan


def importance_kept(plan: Plan, edges_s: Floats, rating: Floats) -> float:
    """The mean rating of what is on screen, over the output. `rating[i]` holds from edge i to the next."""
    return float(np.diff(plan.output_time(edges_s)) @ rating / plan.length_s)
