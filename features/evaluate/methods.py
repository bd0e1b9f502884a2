"""The ways of following a text that the evaluation compares, by the names that params.yaml uses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from features.evaluate.footage import footage
from features.store import Store
from features.train.topics import stored_topics
from textlapse.core.plan import Plan, Segment
from textlapse.core.relevance import Relevance
from textlapse.errors import InputError
from textlapse.extract.embeddings import Embeddings
from textlapse.pace import Target, fastforward
from textlapse.score import clip, topics


@dataclass(frozen=True)
class Recording:
    """What a method may see: videos played one after another, and a text. Never the labels."""

    store: Store
    videos: tuple[str, ...]
    steps: tuple[str, ...]
    device: str = "auto"

    @cached_property
    def parts(self) -> list[Embeddings]:
        return [self.store.embeddings(video) for video in self.videos]

    @cached_property
    def embeddings(self) -> Embeddings:
        return Embeddings.join(self.parts)


@dataclass(frozen=True)
class Method:
    score: Callable[[Recording], Relevance]
    pace: Callable[[Recording, Relevance, Target], tuple[Segment, ...]]
    suits: Callable[[Recording], bool] = lambda recording: True
    """False where the corpus had nothing to train the method on, or the recording lacks what it needs."""

    def plan(self, recording: Recording, relevance: Relevance, target: Target) -> Plan:
        return Plan((), self.pace(recording, relevance, target))


def no_score(recording: Recording) -> Relevance:
    embeddings = recording.embeddings
    return Relevance(embeddings.duration_s, embeddings.time_s, np.zeros(len(embeddings.time_s)))


def clip_score(recording: Recording) -> Relevance:
    return clip.match(recording.embeddings, recording.steps, recording.device)


def topics_score(recording: Recording) -> Relevance:
    seen = footage(recording.store, recording.videos, recording.device)
    return topics.match_text(seen, recording.steps, stored_topics(recording.store))


def even_pace(recording: Recording, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    return target.evenly(relevance.duration_s)


def fastforward_pace(recording: Recording, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    return fastforward.pace(relevance, target)


METHODS = {
    "uniform": Method(no_score, even_pace),
    "clip+fastforward": Method(clip_score, fastforward_pace),
    "topics+fastforward": Method(topics_score, fastforward_pace),
}


def method(name: str) -> Method:
    if name in METHODS:
        return METHODS[name]
    # These need torch.
    from features.evaluate.trained import BASELINES, trained_method

    if found := trained_method(name):
        return found
    known = ", ".join([*METHODS, *BASELINES, "RUN+agent", "RUN+fastforward", "RUN+miff"])
    raise InputError(f"params.yaml: there is no method {name!r}. Choose from {known}.")
