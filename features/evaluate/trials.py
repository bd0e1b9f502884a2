"""Texts to place, with their labels, over held-out recordings as they are or with a signal swapped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from features.evaluate.stored import StoredJob
from features.store import Store
from features.train.scorer.augment import excerpt, stretched
from features.train.scorer.material import labelled_steps
from features.train.scorer.programmes import subjects_named
from textlapse.core.spans import Span
from textlapse.errors import InputError
from textlapse.text import parse_steps

_LONE_AMONG = 20
_LONE_WORDINGS = ("{}s", "a {}")
_CLEAR_SHARE = 0.6


@dataclass(frozen=True)
class Trial:
    """A text over videos that play one after another. With no labels, every step is absent."""

    videos: tuple[str, ...]
    sentences: tuple[str, ...]
    spans: tuple[tuple[Span, ...], ...] = ()
    """For each sentence."""
    described: tuple[int, ...] = ()
    """In place of spans: the video that each sentence describes, or -1."""
    pictures: str | None = None
    """Another video, whose pictures are stretched over these words."""
    talk: str | None = None
    """Another video, whose words are put under these pictures."""

    @classmethod
    def of(cls, store: Store, video: str) -> "Trial":
        """A video under its own timed sentences."""
        steps = labelled_steps(store, video)
        return cls((video,), tuple(step.text for step in steps), tuple(step.spans for step in steps))

    def with_text_of(self, other: "Trial") -> "Trial":
        """The same recording under a text that is not true of it."""
        return replace(self, sentences=other.sentences, spans=(), described=())

    def steps(self) -> tuple[str, ...] | None:
        """The text as the product reads it, several sentences as a numbered list. None if it is refused."""
        listed = "\n".join(f"{number}. {text}" for number, text in enumerate(self.sentences, 1))
        try:
            steps = parse_steps(listed if len(self.sentences) > 1 else self.sentences[0])
        except InputError:
            return None
        # Labels go by sentence, so they cannot judge a text that was read as more steps, or fewer.
        return steps if len(steps) == len(self.sentences) else self.sentences

    def job(self, store: Store, device: str) -> StoredJob:
        """What a method is given."""
        steps = self.steps() or self.sentences
        job = StoredJob(store=store, videos=self.videos, device=device, steps=steps)
        given: dict[str, object] = {}
        if self.pictures:
            given["embeddings"] = stretched(store.embeddings(self.pictures), job.duration_s)
        if self.talk:
            given["subtitles"] = excerpt(store.lines(self.talk), 0, job.duration_s)
        return replace(job, features=job.features | given)

    def labelled(self, job: StoredJob) -> Sequence[Sequence[Span]]:
        """Each sentence's spans."""
        if not self.described:
            return self.spans or [()] * len(self.sentences)
        clips = list(pairwise(np.cumsum([0.0, *job.durations_s]).tolist()))
        return [[clips[n]] if n >= 0 else [] for n in self.described]


def lone_subjects(store: Store, clips: Sequence[str], seed: int) -> Iterator[tuple[str, list[Trial]]]:
    """Each noun over clips that never name it and, if it is clear in some clip, with that one among them."""
    named = subjects_named([tuple(store.rows("captions", clip).sentence) for clip in clips]) if clips else {}
    random = np.random.default_rng(seed)
    for number, (noun, share) in enumerate(named.items()):
        text = (_LONE_WORDINGS[number % len(_LONE_WORDINGS)].format(noun),)
        shown = [clips[n] for n in random.permutation(np.flatnonzero(share == 0))[:_LONE_AMONG]]
        if not shown:
            continue
        trials = [Trial(tuple(shown), text)]
        if share.max() >= _CLEAR_SHARE:
            place = int(random.integers(len(shown)))
            shown[place] = clips[int(share.argmax())]
            trials.append(Trial(tuple(shown), text, described=(place,)))
        yield noun, trials
