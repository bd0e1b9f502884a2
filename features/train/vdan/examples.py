"""The videos and sentences that VDAN and the agent learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from features.datasets.tables import SCORER_ONLY
from features.store import Store
from textlapse.core.arrays import Floats
from textlapse.core.spans import Span
from textlapse.extract.embeddings import Embeddings

T = TypeVar("T")

HELD_OUT_EVERY = 6
MOST_CAPTIONS = 10


@dataclass(frozen=True)
class Described:
    """A clip or photograph with its captions, or a video with a span for each of its sentences."""

    video: str
    medium: str
    sentences: tuple[str, ...]
    spans: tuple[Span, ...]
    held_out: bool

    def coverage(self, embeddings: Embeddings) -> Floats:
        """By timed sentence and sample: the share of the time until the next sample that it is about."""
        edges_s = np.append(embeddings.time_s, embeddings.duration_s)
        reached_s = np.array([np.clip(edges_s, start_s, end_s) for start_s, end_s in self.spans])
        return np.asarray(np.diff(reached_s) / np.maximum(np.diff(edges_s), 1e-6))


def training_videos(store: Store, seed: int) -> list[Described]:
    """The training splits, and the captioned files that have no split, which nothing is tested on."""
    captions = store.table("captions").groupby("video").sentence.agg(list).to_dict()
    spans = store.table("spans").dropna(subset="sentence").sort_values(["start_s", "end_s"], kind="stable")
    timed = dict(list(spans.groupby("video")))
    videos = store.videos().query(f"layout != {SCORER_ONLY!r}").sort_values("video")
    usable = videos.video.isin(list(timed)) & (videos.split == "train")
    usable |= (
        videos.video.isin(list(captions))
        & ~videos.video.isin(list(timed))
        & videos.split.isin(["train", "all"])
    )
    found = []
    for _, group in videos[usable].groupby("dataset"):
        turns = np.random.default_rng(seed).permutation(len(group)) % HELD_OUT_EVERY
        for video, medium, turn in zip(group.video, group.medium, turns, strict=True):
            if video in timed:
                rows = timed[video]
                sentences, times = tuple(rows.sentence), tuple(zip(rows.start_s, rows.end_s, strict=True))
            else:
                sentences, times = tuple(captions[video][:MOST_CAPTIONS]), ()
            found.append(Described(video, medium, sentences, times, held_out=bool(turn == 1)))
    return found


def split_held_out(videos: Sequence[Described], values: Sequence[Sequence[T]]) -> tuple[list[T], list[T]]:
    """What the videos gave, as what to train on and what is held out."""
    train, held_out = (
        [value for video, own in zip(videos, values, strict=True) if video.held_out == side for value in own]
        for side in (False, True)
    )
    return train, held_out
