"""The imageability of a noun: how surely it names something that a camera could be pointed at.

Common nouns are listed in nouns.toml. For the rest, a ridge regression over word vectors learns from the
lists. Its scores stop at 0.5, since the model shares each vector among many words, and gives "car" the
vector of "buy".
"""

from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.text import language_model
from textlapse.text.vocabulary import noun_lists

_RIDGE = 2.0
# The regression aims at -1 and 1. Below this, too many of its guesses are wrong.
_MIN_SCORE = 0.4


def visibility(nouns: Sequence[str]) -> list[float]:
    """For each lemma: 1 for "dog", up to 0.5 for a rare word like it, and 0 for "idea" or "day"."""
    lists = noun_lists()
    examples = sorted(lists["visible"] | lists["unseen"])
    labels = np.array([1.0 if word in lists["visible"] else -1.0 for word in examples])
    known = _features(examples)
    weights = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ labels)
    scores = _features(nouns) @ weights
    guesses = np.where(scores >= _MIN_SCORE, np.minimum(scores, 1) / 2, 0)
    listed = dict.fromkeys(lists["unseen"] | lists["everyday"], 0.0) | dict.fromkeys(lists["visible"], 1.0)
    return [listed.get(noun, float(guess)) for noun, guess in zip(nouns, guesses, strict=True)]


def is_listed_as_visible(word: str) -> bool:
    """Whether a word, singular or plural and in any case, is a common noun for something to see."""
    return not noun_lists()["visible"].isdisjoint({word.lower(), word.lower().removesuffix("s")})


def _features(words: Sequence[str]) -> Floats:
    """Each word's vector and a constant. A word with no vector has neither, and so scores 0."""
    vectors = language_model.unit_vectors(words)
    return np.column_stack([vectors, vectors.any(axis=1)])
