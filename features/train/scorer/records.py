"""The plain records that the fit takes, and the models that turn their words into vectors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import Span
from textlapse.core.transcript import Cue
from textlapse.extract.embeddings import Embeddings
from textlapse.score.locate import TALK_PROMPTS, Pictures, Speech, passages
from textlapse.text import sentences
from textlapse.text.lead_ins import without_lead_in


@dataclass(frozen=True)
class Step:
    text: str
    spans: tuple[Span, ...] = ()
    """A step with none is not in the recording."""


@dataclass(frozen=True)
class Example:
    embeddings: Embeddings
    steps: tuple[Step, ...]
    lines: tuple[Cue, ...] = ()
    same_language: bool = True

    @property
    def texts(self) -> list[str]:
        return [step.text for step in self.steps]


@dataclass(frozen=True)
class Clip:
    """A few seconds of one scene, described by several people."""

    embeddings: Embeddings
    captions: tuple[str, ...]


@dataclass(frozen=True)
class Material:
    """Training splits alone."""

    recordings: Mapping[str, Sequence[Example]]
    """By data set."""
    clips: Sequence[Clip]
    cards: Floats
    """The picture model's vectors of `cards.draw`."""

    @property
    def examples(self) -> list[Example]:
        return [example for examples in self.recordings.values() for example in examples]

    def films(self, film_s: float) -> list[Embeddings]:
        """The pictures of the silent recordings that last at least so long."""
        return [e.embeddings for e in self.examples if not e.lines and e.embeddings.duration_s >= film_s]

    def halves(self) -> list["Material"]:
        """Every other recording and clip, and the rest."""
        return [
            Material(
                {name: each[n::2] for name, each in self.recordings.items()}, self.clips[n::2], self.cards
            )
            for n in (0, 1)
        ]


@dataclass(frozen=True)
class Encoders:
    """The fit asks for each sentence many times, so both functions should keep their results."""

    for_pictures: Callable[[Sequence[str]], Floats]
    """Sentences into the picture model's space, with the scorer's templates."""
    for_speech: Callable[[Sequence[str]], Floats]
    neutral: Floats
    cards: Floats
    """The vectors of CARD_PROMPTS."""

    def wholes(self, example: Example) -> Floats:
        """A unit vector for each step, in the picture model's space."""
        parts = (sentences(without_lead_in(text)) for text in example.texts)
        sums = np.array([self.for_pictures(part).sum(axis=0) for part in parts])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    def inputs(self, example: Example) -> tuple[list[str], Pictures, Speech | None]:
        """The first three arguments of `locate`."""
        steps = list(map(without_lead_in, example.texts))
        parts = list(map(sentences, steps))
        pictures = Pictures(example.embeddings, [*map(self.for_pictures, parts)], self.neutral, self.cards)
        if not example.lines:
            return steps, pictures, None
        said, talk = self.for_speech(passages(example.lines)), self.for_speech(TALK_PROMPTS)
        speech = Speech(example.lines, said, [*map(self.for_speech, parts)], talk, example.same_language)
        return steps, pictures, speech
