"""Frames and people as vectors over topics, and the cosines between them."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from textlapse.core.arrays import Floats
from textlapse.extract.regions import Regions
from textlapse.score.topics.clusters import Topics

LEAST_CONFIDENCE = 0.2
"""A cosine ignores scale, so a frame made only of guesses would count as much as one that is sure."""


def frame_bags(regions: Regions, attention: Floats, topics: Topics) -> csr_array:
    """By sample and topic: the sum over words of TF-IDF times their region's attention and confidence."""
    samples = int(regions.sample.max()) + 1
    counted = (regions.words != "") & (regions.confidence >= LEAST_CONFIDENCE)[:, None]
    region, _ = np.nonzero(counted)
    vocabulary, word = np.unique(regions.words[counted], return_inverse=True)
    sample = regions.sample[region]

    pairs, pair, count = np.unique(sample * len(vocabulary) + word, return_inverse=True, return_counts=True)
    samples_with_word = np.bincount(pairs % max(len(vocabulary), 1))
    uniqueness = (1 + np.log(count[pair])) * np.log(samples / samples_with_word[word])
    weight = (attention * regions.confidence)[region] * uniqueness
    return _bags(sample, topics.of(vocabulary.tolist())[word], weight, (samples, len(topics.labels)))


def word_bags(documents: Sequence[Mapping[str, float]], topics: Topics) -> csr_array:
    """By document and topic: the sum of its words' weights."""
    row = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
    topic = topics.of([word for document in documents for word in document])
    weight = np.array([weight for document in documents for weight in document.values()], float)
    return _bags(row, topic, weight, (len(documents), len(topics.labels)))


def cosines(documents: csr_array, frames: csr_array) -> Floats:
    """By document and sample, from 0 to 1. An empty bag is like nothing."""
    lengths = np.sqrt(np.outer(documents.power(2).sum(axis=1), frames.power(2).sum(axis=1)))
    return np.asarray(np.minimum((documents @ frames.T).toarray() / np.maximum(lengths, 1e-12), 1))


def _bags(row: np.ndarray, topic: np.ndarray, weight: Floats, shape: tuple[int, int]) -> csr_array:
    known = topic >= 0
    return csr_array((weight[known], (row[known], topic[known])), shape=shape)
