"""The stage's scores, read back for the evaluation."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from features.store import Store
from features.train.highlight.examples import rated_videos
from textlapse.core.arrays import Floats


@dataclass(frozen=True)
class Scored:
    """One test video, with each method's score for its clips."""

    name: str
    dataset: str
    category: str
    has_pictures: bool
    time_s: Floats
    scores: dict[str, Floats]


def scored_videos(store: Store) -> Iterator[Scored]:
    """Each test video, with its scores."""
    listed = rated_videos(store).set_index("video").to_dict("index")
    for video, rows in pd.read_parquet(store.folder("highlights") / "scores.parquet").groupby("video"):
        methods = list(rows.groupby("method", sort=False))
        yield Scored(
            str(video),
            listed[video]["dataset"],
            listed[video]["category"],
            listed[video]["medium"] == "video",
            methods[0][1].time_s.to_numpy(),
            {str(method): own.score.to_numpy() for method, own in methods},
        )
