"""Naming what a picture shows, by CLIP against a vocabulary of everyday nouns."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.extract.clip import load_clip, prompt_vectors

NOUNS = tuple(files(__package__).joinpath("nouns.txt").read_text(encoding="utf-8").split())

_ROW = {noun: row for row, noun in enumerate(NOUNS)}
_PROMPT = "a photo of a {}"
_SHRINKAGE = 3.0
_BATCH = 2048


def directions(nouns: Sequence[str], device: str = "auto") -> Floats:
    """A unit vector for each noun: what sets it apart from nouns at large.

    CLIP's own vectors share so much that a few vague words win every picture. Whitening takes that away.
    """
    known, mean, whitening = _vocabulary(device)
    vectors = np.empty((len(nouns), known.shape[1]), np.float32)
    is_known = np.isin(nouns, NOUNS)
    vectors[is_known] = known[[_ROW[noun] for noun in nouns if noun in _ROW]]
    if others := [_PROMPT.format(noun) for noun in nouns if noun not in _ROW]:
        vectors[~is_known] = load_clip(device).embed_texts(others)
    whitened = (vectors - mean) @ whitening
    return np.asarray(whitened / np.linalg.norm(whitened, axis=1, keepdims=True))


def namings(pictures: Floats, nouns: Floats, sharpness: float) -> Iterator[Floats]:
    """How probable each of the directions `nouns` is as each picture's name, a batch at a time."""
    for start in range(0, len(pictures), _BATCH):
        odds = np.exp(sharpness * pictures[start : start + _BATCH] @ nouns.T)
        yield odds / odds.sum(axis=1, keepdims=True)


@cache
def _vocabulary(device: str) -> tuple[Floats, Floats, Floats]:
    vectors = prompt_vectors(tuple(map(_PROMPT.format, NOUNS)), device)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    whitening = axes / np.sqrt(variances + _SHRINKAGE * variances.mean()) @ axes.T
    return vectors, vectors.mean(axis=0), whitening.astype(np.float32)
