"""Filters along time, which is the last axis, and logits. SciPy has them, but takes long to import."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from textlapse.core.arrays import Floats


def blurred(values: Floats, reach: int) -> Floats:
    """The mean over `reach` cells on either side, with 0 beyond the ends."""
    return np.asarray(reduce(np.add, _shifts(values, reach)) / (2 * reach + 1))


def dilated(values: Floats, reach: int) -> Floats:
    """The maximum over `reach` cells on either side, with 0 beyond the ends."""
    return np.asarray(reduce(np.maximum, _shifts(values, reach)))


def trailed(values: Floats, cells: float) -> Floats:
    """An exponential moving average that lags by about `cells`. Each pass doubles how far back it sees."""
    average, lag = values / cells, 1
    while (decay := (1 - 1 / cells) ** lag) > 1e-7:
        average[..., lag:] += decay * average[..., :-lag]
        lag *= 2
    return average


def centred(values: Floats) -> Floats:
    """Less their mean."""
    return np.asarray(values - values.mean(axis=-1, keepdims=True))


def below_best(values: Floats) -> Floats:
    """Less their maximum."""
    return np.asarray(values - values.max(axis=-1, keepdims=True))


def expit(logits: Floats | float) -> Floats:
    """The probability that has these log odds."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -80))))


def log_softmax(logits: Floats) -> Floats:
    """The logs of probabilities that sum to 1."""
    shifted = below_best(logits)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def _shifts(values: Floats, reach: int) -> Iterator[Floats]:
    cells = values.shape[-1]
    padded = np.zeros((*values.shape[:-1], cells + 2 * reach), values.dtype)
    padded[..., reach : reach + cells] = values
    return (padded[..., first : first + cells] for first in range(2 * reach + 1))
