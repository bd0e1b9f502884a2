"""The ways of following a person that the evaluation compares, by the names that params.yaml uses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from features.evaluate.baselines import msh
from features.evaluate.footage import footage
from features.evaluate.measures.following import FRAMES_PER_S
from features.store import Store
from features.train.topics import stored_topics
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.motion import Motion, measure_motion
from textlapse.pace import Target, fastforward, miff
from textlapse.score import personal, topics
from textlapse.text.interests import Interests
from textlapse.video import Source, probe
from textlapse.video.recording import edges_s


@dataclass(frozen=True)
class Viewing:
    """What a method may see: videos played one after another, and a person's interests. Never the labels."""

    store: Store
    videos: tuple[str, ...]
    interests: Interests
    device: str

    @cached_property
    def sources(self) -> list[Source]:
        return [probe(self.store.file(video).path) for video in self.videos]

    @cached_property
    def footage(self) -> topics.Footage:
        return footage(self.store, self.videos, self.device)

    @cached_property
    def duration_s(self) -> float:
        return self.footage.embeddings.duration_s

    @cached_property
    def motion(self) -> Motion:
        return Motion.join([measure_motion(source) for source in self.sources], edges_s(self.sources))

    @cached_property
    def by_clip(self) -> Relevance:
        return personal.match(
            self.footage.embeddings, self.interests.chief, self.interests.weights, self.device
        )

    @cached_property
    def by_topics(self) -> Relevance:
        chief, weights = self.interests.chief, self.interests.weights
        return topics.match_person(self.footage, chief, weights, stored_topics(self.store))

    @cached_property
    def by_faces(self) -> Relevance:
        score = np.concatenate(
            [self.store.features(video, "faces").columns["score"] for video in self.videos]
        )
        return Relevance(self.duration_s, self.footage.embeddings.time_s, score / (score.max() or 1))


def _uniform(viewing: Viewing, target: Target) -> tuple[Segment, ...]:
    return target.evenly(viewing.duration_s)


def _msh(viewing: Viewing, target: Target) -> tuple[Segment, ...]:
    duration_s, size = viewing.duration_s, viewing.sources[0].size
    return msh.compose(viewing.motion, duration_s, duration_s / target.length_s, fps=FRAMES_PER_S, size=size)


METHODS: dict[str, Callable[[Viewing, Target], tuple[Segment, ...]]] = {
    "uniform": _uniform,
    "msh": _msh,
    "faces+miff": lambda viewing, target: miff.compose(viewing.by_faces, target, viewing.motion),
    "topics+miff": lambda viewing, target: miff.compose(viewing.by_topics, target, viewing.motion),
    "topics+fastforward": lambda viewing, target: fastforward.pace(viewing.by_topics, target),
    "clip+fastforward": lambda viewing, target: fastforward.pace(viewing.by_clip, target),
}
