"""Choosing, on videos that the networks have not seen, how much each of several scores counts."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import nnls

from textlapse.core.arrays import Floats
from textlapse.score.highlight.clips import Rated, percentiles, standardised


def target(video: Rated) -> Floats:
    """Only the ratings' order counts, so that every video speaks on one scale."""
    return standardised(percentiles(video.rating)).astype(np.float32)


def choose_weights(
    names: Iterable[str],
    scores: Sequence[Floats],
    videos: Sequence[Rated],
    sample_weight: Floats,
    evenness: float,
) -> dict[str, float]:
    """Weights of at least 0 and summing to 1, for the columns of each video's `scores`.

    They give the best correlation with the ratings, each video counting by its `sample_weight`. `evenness`
    draws them toward each other, since a few videos cannot tell similar scores apart.
    """
    count = scores[0].shape[1]
    scale = np.sqrt(sample_weight / sample_weight.sum() / [len(rows) for rows in scores])
    design = [rows * by for rows, by in zip(scores, scale, strict=True)] + [evenness**0.5 * np.eye(count)]
    wanted = [target(video) * by for video, by in zip(videos, scale, strict=True)] + [np.zeros(count)]
    weights = nnls(np.concatenate(design), np.concatenate(wanted))[0]
    weights = weights / weights.sum() if weights.any() else np.full(count, 1 / count)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
