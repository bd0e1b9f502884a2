"""Loading spaCy's English model, for parts of speech, lemmas and word vectors."""

import shlex
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
import xxhash
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.errors import TextlapseError
from textlapse.storage.folders import models_folder
from textlapse.storage.parquet import Features, kept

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


def edition() -> str:
    """The model's name and version, for the key of whatever is derived from it."""
    return f"{MODEL}-{version(MODEL)}"


@cache
def load() -> "Language":
    """The model, without its parser, its named-entity recogniser and its string store.

    Importing spaCy imports torch, so this takes seconds. Call it only for what cannot be kept.
    """
    require()
    import spacy

    return spacy.load(MODEL, exclude=["parser", "senter", "ner", "strings"])


def unit_vectors(words: Sequence[str]) -> Floats:
    """One row for each word, of length 1, or zero if the model does not know the word."""
    vocabulary = load().vocab
    vectors = np.array([vocabulary.get_vector(word) for word in words]).reshape(-1, vocabulary.vectors_length)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))


def vector_rows(words: Sequence[str]) -> NDArray[np.int32]:
    """Each word's row in the model's table of vectors, or -1. After its first use this needs no spaCy."""
    index, keys = _index().columns, _keys(words)
    at = np.minimum(np.searchsorted(index["key"], keys), len(index["key"]) - 1)
    return np.where(index["key"][at] == keys, index["row"][at], -1)


@cache
def _index() -> Features:
    def make() -> Features:
        from spacy.strings import StringStore

        model = load()
        spelling = StringStore().from_disk(f"{model.path}/vocab/strings.json")
        rows = {spelling[key]: row for key, row in model.vocab.vectors.key2row.items()}
        keys, firsts = np.unique(_keys([*rows]), return_index=True)
        return Features({"key": keys, "row": np.array([*rows.values()], np.int32)[firsts]})

    return kept(models_folder() / "topics" / f"{edition()}-rows.parquet", make)


def _keys(words: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([xxhash.xxh3_64_intdigest(word.encode()) for word in words], np.uint64)
