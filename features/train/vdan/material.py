"""The videos and sentences that VDAN and the agent learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from features.settings import Settings
from features.store import Store
from textlapse.core.arrays import Floats
from textlapse.core.spans import Span
from textlapse.extract.embeddings import Embeddings
from textlapse.networks import designs as designs
from textlapse.storage.folders import digest_of_file, digest_of_json

T = TypeVar("T")

HELD_OUT_EVERY = 6
MOST_CAPTIONS = 10


@dataclass(frozen=True)
class Told:
    """A clip or photograph with its captions, or a video with a span for each of its sentences."""

    video: str
    medium: str
    sentences: tuple[str, ...]
    spans: tuple[Span, ...]
    held_out: bool

    def shown(self, embeddings: Embeddings) -> Floats:
        """By timed sentence and sample: the share of the time until the next sample that it is about."""
        edges_s = np.append(embeddings.time_s, embeddings.duration_s)
        reached_s = np.array([np.clip(edges_s, start_s, end_s) for start_s, end_s in self.spans])
        return np.asarray(np.diff(reached_s) / np.maximum(np.diff(edges_s), 1e-6))


def told(store: Store, seed: int) -> list[Told]:
    """The training splits, and the captioned files that have no split, which nothing is tested on."""
    captions = store.table("captions").groupby("video").sentence.agg(list).to_dict()
    spans = store.table("spans").dropna(subset="sentence").sort_values(["start_s", "end_s"], kind="stable")
    timed = dict(list(spans.groupby("video")))
    videos = store.videos().sort_values("video")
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
                said, times = tuple(rows.sentence), tuple(zip(rows.start_s, rows.end_s, strict=True))
            else:
                said, times = tuple(captions[video][:MOST_CAPTIONS]), ()
            found.append(Told(video, medium, said, times, held_out=bool(turn == 1)))
    return found


def parted(videos: Sequence[Told], values: Sequence[Sequence[T]]) -> tuple[list[T], list[T]]:
    """What the videos gave, as what to train on and what is held out."""
    train, held_out = (
        [value for video, own in zip(videos, values, strict=True) if video.held_out == side for value in own]
        for side in (False, True)
    )
    return train, held_out


def checkpoint(store: Store, stage: str, name: str, settings: Settings, seed: int) -> Path:
    """Named after all that decides the training, so that only the same training resumes from it."""
    library = Path(designs.__file__).parents[1]
    files = [*store.folder("corpus").glob("*.parquet"), store.folder("features") / "index.parquet"]
    files += [*library.rglob("*.py"), *Path(__file__).parent.glob("*.py")]
    files += store.folder("vdan").glob("*.safetensors") if stage == "agent" else []
    key = [settings.model_dump(mode="json"), seed, sorted(map(digest_of_file, files))]
    return store.folder(stage) / "checkpoints" / f"{name}-{digest_of_json(key)[:16]}.safetensors"
