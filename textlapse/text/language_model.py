"""Loading spaCy's English model, for parts of speech, lemmas and word vectors."""

import shlex
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from textlapse.errors import TextlapseError
from textlapse.relevance import Floats

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_md"
_REQUIREMENTS = {"sklearn": "scikit-learn", "spacy": "spacy>=3.8,<3.9", "vaderSentiment": "vaderSentiment"}


def require() -> None:
    """Say how to install what is missing. This imports nothing, so it can come before long work."""
    python = shlex.quote(sys.executable)
    packages = [requirement for module, requirement in _REQUIREMENTS.items() if not find_spec(module)]
    commands = [f"{python} -m pip install {shlex.join(packages)}"] if packages else []
    if not find_spec(MODEL):
        commands.append(f"{python} -m spacy download {MODEL}")
    if commands:
        missing = "the `posts` extra" if packages else f"spaCy's model {MODEL}"
        raise TextlapseError(f"Posts and topics need {missing}. Install it with: {' && '.join(commands)}")


@cache
def load() -> "Language":
    """The model, without its parser and its finder of names, which nothing here needs."""
    require()
    import spacy

    return spacy.load(MODEL, exclude=["parser", "senter", "ner"])


def unit_vectors(words: Sequence[str]) -> Floats:
    """One row for each word, of length 1, or zero if the model does not know the word."""
    vocabulary = load().vocab
    vectors = np.array([vocabulary.get_vector(word) for word in words]).reshape(-1, vocabulary.vectors_length)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
