"""What Bag of Topics knows of a recording, from the pipeline's features."""

from collections.abc import Sequence

import numpy as np

from features.store import Store
from textlapse.core.arrays import Floats
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.regions import Regions, whole_frames
from textlapse.score.topics import Footage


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
