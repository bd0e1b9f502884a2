"""Bag of Topics over the pipeline's own topics and features."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from features.store import Store
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.regions import Regions, whole_frames
from textlapse.relevance import Floats
from textlapse.score.topics import Footage
from textlapse.score.topics.clusters import Topics


def topics_file(store: Store) -> Path:
    return store.folder("topics") / "topics.safetensors"


def posts_file(store: Store) -> Path:
    return store.folder("topics") / "posts.parquet"


def posts_table(store: Store) -> pd.DataFrame:
    """What the virtual users wrote: `interest`, `category` and `text`."""
    return pd.read_parquet(posts_file(store))


def stored_topics(store: Store) -> Topics:
    return Topics.load(topics_file(store))


def footage(store: Store, videos: Sequence[str], device: str) -> Footage:
    """The videos as one recording."""
    regions, attention = zip(*(_regions(store, video, device) for video in videos), strict=True)
    embeddings = Embeddings.join([store.embeddings(video) for video in videos])
    return Footage(embeddings, Regions.join(regions), np.concatenate(attention))


def _regions(store: Store, video: str, device: str) -> tuple[Regions, Floats]:
    if store.rows("videos", video).medium.item() == "table":
        # Without pictures there is nothing to crop, and no saliency.
        whole = whole_frames(store.embeddings(video), device)
        return whole, np.ones(len(whole.sample))
    regions = Regions.of(store.features(video, "regions"))
    return regions, regions.attention(store.features(video, "saliency").columns["map"])
