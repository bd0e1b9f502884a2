"""Which videos train a ranker, and which test it."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Fold:
    dataset: str
    label: str
    training: tuple[str, ...]
    test: tuple[str, ...]


def folds(videos: pd.DataFrame, count: int) -> Iterator[Fold]:
    """A data set's own split if it has one, or else `count` folds over which each category is spread."""
    for dataset, own in videos.sort_values(["category", "video"]).groupby("dataset"):
        held_out = own.split.isin(["val", "test"])
        if held_out.any() and not held_out.all():
            yield Fold(str(dataset), "split", tuple(own.video[~held_out]), tuple(own.video[held_out]))
        elif len(own) > 1:
            for number in range(min(count, len(own))):
                test = tuple(own.video[number::count])
                yield Fold(str(dataset), f"fold {number + 1}", tuple(own.video[~own.video.isin(test)]), test)


def finals(videos: pd.DataFrame) -> Iterator[Fold]:
    """For each data set with pictures, the videos of the ranker to keep: all that are not set apart."""
    for dataset, own in (
        videos.query("medium == 'video'").sort_values(["category", "video"]).groupby("dataset")
    ):
        if training := tuple(own.video[~own.split.isin(["val", "test"])]):
            yield Fold(str(dataset), "final", training, ())
