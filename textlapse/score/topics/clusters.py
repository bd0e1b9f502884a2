"""Topics: K-Means clusters of spaCy's word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.extract import cache
from textlapse.storage import weights
from textlapse.storage.folders import models_folder
from textlapse.text import language_model
from textlapse.text.language_model import edition

DEFAULT_COUNT = 8192
_KIND, _FORMAT = "topics", 1


@dataclass(frozen=True)
class Topics:
    labels: NDArray[np.int32]
    """The topic of each row of the model's table of vectors."""

    def of(self, words: Sequence[str]) -> NDArray[np.int32]:
        """Each word's topic, or -1 where it has no vector."""
        rows = language_model.vector_rows(words)
        return np.where(rows < 0, -1, self.labels[rows])

    def save(self, path: Path) -> None:
        """Write them in the weights format."""
        weights.save(path, weights.Weights(_KIND, _FORMAT, {"labels": self.labels}, {"model": edition()}))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Refuses topics that were fitted to another edition of the word vectors."""
        saved = weights.load(path, _KIND, _FORMAT)
        if saved.settings["model"] != edition():
            raise InputError(
                f"{path} holds topics of {saved.settings['model']}, but {edition()} is installed. "
                "Run `dvc repro -f topics`, or leave out --weights."
            )
        return cls(saved.tensors["labels"])

    @classmethod
    def default(cls) -> Self:
        """Fitted at first use, and kept with the models."""
        entry = models_folder() / "topics" / f"{edition()}-{DEFAULT_COUNT}.parquet"
        fitted = cache.kept(entry, lambda: cache.Features({"label": fit(DEFAULT_COUNT)[0].labels}))
        return cls(fitted.columns["label"])


def fit(count: int, seed: int = 0) -> tuple[Topics, float]:
    """`count` topics, and the mean squared distance from a word's vector to the centre of its topic."""
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize

    vectors = normalize(language_model.load().vocab.vectors.data)
    if count > len(vectors):
        raise InputError(
            f"{edition()} has only {len(vectors)} word vectors. Ask for fewer than {count} topics."
        )
    # With thousands of centres, k-means++ would take minutes to choose them.
    means = MiniBatchKMeans(
        count, init="random", n_init=1, batch_size=4096, max_iter=3, reassignment_ratio=0, random_state=seed
    ).fit(vectors)
    return Topics(means.labels_), means.inertia_ / len(vectors)
