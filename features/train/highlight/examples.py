"""A rated video as the rankers and the evaluation read it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.store import Store
from textlapse.core.arrays import Floats
from textlapse.extract.activity import Activity
from textlapse.score.highlight import RankerInput
from textlapse.score.highlight.clips import Clips, Rated


@dataclass(frozen=True)
class Example:
    name: str
    rated: Rated
    footage: RankerInput | None
    """None where the publisher gives features and no pictures."""


def rated_videos(store: Store) -> pd.DataFrame:
    """The rows of the usable videos that have ratings."""
    videos = store.videos().query("medium != 'photo'").fillna({"category": ""})
    return videos[videos.video.isin(store.table("spans").dropna(subset="rating").video)]


def load(store: Store, video: str, device: str) -> Example:
    """A video's streams, with its raters' mean rating."""
    listed = store.rows("videos", video).fillna({"category": ""}).iloc[0]
    if listed.medium == "table":
        given = store.rows("given_streams", video)
        time_s, rating = given_ratings(store, video)
        # The features are counts of a kind, whose roots vary more evenly.
        streams = {
            name: np.sqrt(np.stack(given[name].tolist()).astype(np.float32))
            for name in ("appearance", "motion")
        }
        clips = Clips(float(listed.duration_s), time_s, streams).with_place()
        return Example(video, Rated(clips, rating, listed.category), None)
    footage = RankerInput.of(store.embeddings(video), activity(store, video), device)
    rating = ratings(store, video, footage.clips.time_s).mean(axis=0)
    return Example(video, Rated(footage.clips, rating, listed.category), footage)


def activity(store: Store, video: str) -> Activity:
    """The video's stored activity features."""
    return Activity(store.features(video, "activity").columns)


def given_ratings(store: Store, video: str) -> tuple[Floats, Floats]:
    """The middle and the rating of each of the publisher's clips, which may overlap."""
    spans = store.rows("spans", video)
    return (spans.start_s + spans.end_s).to_numpy() / 2, spans.rating.to_numpy()


def ratings(store: Store, video: str, time_s: Floats) -> Floats:
    """A row for each rater, over the rising times. What a rater left unrated counts 0."""
    spans = store.rows("spans", video).dropna(subset="rating").fillna({"rater": ""})
    rater = pd.factorize(spans.rater)[0]
    table = np.zeros((rater.max() + 1, len(time_s)))
    firsts, ends = (np.searchsorted(time_s, spans[edge].to_numpy() - 1e-6) for edge in ("start_s", "end_s"))
    for row, first, end, rating in zip(rater, firsts, ends, spans.rating, strict=True):
        # A moment that falls between two times goes to the next.
        table[row, first : max(end, first + 1)] = rating
    return table
