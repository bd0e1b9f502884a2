"""Which clips of a rated video count as its highlights."""

import numpy as np

from textlapse.core.arrays import Floats

HIGHLIGHT_SHARE = 0.15
"""With graded ratings, this share of a video's segments are its highlights."""


def is_highlight(rating: Floats) -> np.ndarray:
    """A mask of the best-rated clips. Ratings of two values are labels already."""
    graded = len(np.unique(rating)) > 2
    least = np.quantile(rating, 1 - HIGHLIGHT_SHARE) if graded else rating.max()
    return np.asarray((rating >= least) & (rating > rating.min()))
