"""Statistics of embeddings."""

import numpy as np

from textlapse.core.arrays import Floats


def variety(vectors: Floats) -> float:
    """The mean cosine distance between two of these unit vectors. It is near 0 if one view fills a video."""
    return 1 - float(np.square(vectors.mean(axis=0)).sum())
