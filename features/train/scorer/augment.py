"""Variants of the training recordings, so that the fit meets what no one data set holds.

No set has both pictures and narration, steps as recipe sites write them, or texts that do not fit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from features.train.scorer.programmes import Programmes
from features.train.scorer.records import Encoders, Example, Material, Step
from textlapse.core.arrays import Floats
from textlapse.core.spans import nearest_sample
from textlapse.core.transcript import Cue
from textlapse.extract.embeddings import Embeddings

ASIDES = (
    "This takes about 5 minutes.",
    "Be careful not to overdo it.",
    "You can do this up to 2 days ahead.",
    "Don't worry if it looks a little uneven (mine always does).",
    "See the notes below for alternatives.",
    "Set aside until needed.",
    "You will need about 1 1/2 cups (350 ml) in all.",
    "My grandmother always did it this way, and it makes all the difference!",
)
DETAILS = (", about 2 tablespoons (30 g) at a time", " for 3 to 4 minutes, or until it is just right")


class Augmenter:
    def __init__(self, material: Material, encoders: Encoders, film_s: float, seed: int) -> None:
        self._material, self._encoders = material, encoders
        self._random = np.random.default_rng(seed)
        self.programmes = Programmes(material.clips, self._random)
        self._talks = [example for example in material.examples if example.lines]
        self._film_s, self._films = film_s, material.films(film_s)

    def examples(self, size: int) -> Iterator[tuple[Example, Example | None]]:
        """Variants, each with the same recording under another's text where there is one to be had.

        A data set of n recordings gives `size` times the square root of n, so that none drowns the rest.
        """
        for recordings in self._material.recordings.values():
            narrated = any(recording.lines for recording in recordings)
            for turn in range(round(size * len(recordings) ** 0.5 * (2 if narrated else 1))):
                index = turn % len(recordings)
                example = self._varied(recordings[index])
                other = self._another(recordings, index)
                if self._chance(0.4):
                    example = self.with_strays(example, other)
                foreign = tuple(Step(step.text) for step in self._reworded(other).steps)
                yield example, replace(example, steps=foreign)
        for _ in range(5 * size):
            for alike, ordered in ((False, True), (True, True), (False, False)):
                yield self._filmed(self.programmes.sentences(alike=alike, ordered=ordered)), None
            for count in (1, 1, 3):
                yield self._filmed(self.programmes.subjects(count), teaser=False), None

    def subjects(self, count: int) -> list[Example]:
        """So many programmes, each under a text of two subjects."""
        return [self._filmed(self.programmes.subjects(2), teaser=False) for _ in range(count)]

    def with_strays(self, example: Example, other: Example) -> Example:
        """With one or two steps that are not shown: near in topic, from `other`, or far, from a clip."""
        random, clips, steps = self._random, self._material.clips, list(example.steps)
        for _ in range(1 + self._chance(0.3)):
            texts = other.texts if self._chance(0.5) else clips[int(random.integers(len(clips)))].captions[:1]
            steps.insert(random.integers(len(steps) + 1), Step(str(random.choice(texts))))
        return replace(example, steps=tuple(steps))

    def _another(self, recordings: Sequence[Example], index: int) -> Example:
        """One whose text is not true of `recordings[index]`, and yet is near enough to be mistaken."""
        own = recordings[index]
        if own.embeddings.duration_s < self._film_s or len(recordings) == 1:
            # Short takes of one set share their few deeds, such as opening a door.
            clips = self._random.integers(len(self._material.clips), size=len(own.steps))
            return replace(own, steps=tuple(Step(self._material.clips[n].captions[0]) for n in clips))
        others = (index + self._random.integers(1, len(recordings), 1 if own.lines else 3)) % len(recordings)
        look = own.embeddings.vectors.mean(axis=0)
        return max((recordings[int(n)] for n in others), key=lambda other: float(self._gist(other) @ look))

    def _gist(self, example: Example) -> Floats:
        return np.asarray(self._encoders.wholes(example).mean(axis=0))

    def _varied(self, example: Example) -> Example:
        if example.lines:
            kind = self._random.choice(["own", "other", "both", "silent"], p=[0.3, 0.35, 0.25, 0.1])
            if kind != "own":
                example = self.over_other_pictures(example)
            if kind in ("both", "silent"):
                example = self.hinted(example)
            if kind == "silent":
                example = replace(example, lines=())
        return self._filmed(self._reworded(example))

    def _filmed(self, example: Example, *, teaser: bool = True) -> Example:
        """With what does not change the answer: other keyframes, idle talk, cards, another language."""
        if self._chance(0.2):
            example = self.framed(example, teaser=teaser and self._chance(0.5))
        if not example.lines and self._talks and self._chance(0.35):
            example = self.under_other_talk(example)
        if self._chance(0.4):
            example = self.resampled(example)
        return replace(example, same_language=self._chance(0.75))

    def over_other_pictures(self, example: Example) -> Example:
        """Of three films, the one most like the text, so that the picture looks right and is not."""
        text = self._gist(example)
        films = [self._films[n] for n in self._random.integers(len(self._films), size=3)]
        film = max(films, key=lambda film: float(film.vectors.mean(axis=0) @ text))
        duration_s = example.embeddings.duration_s
        return replace(example, embeddings=stretched(film, duration_s, self._random.random()))

    def hinted(self, example: Example) -> Example:
        """Pictures that lean to each step while it lasts, about as faintly as real ones do."""
        neutral, vectors = self._encoders.neutral, example.embeddings.vectors.copy()
        unit = (vectors @ neutral.T).std(axis=1).mean()
        for step, text in zip(example.steps, self._encoders.wholes(example), strict=True):
            lean = text - neutral.mean(axis=0)
            during = labels(step, example.embeddings.time_s)
            rise = unit * self._random.uniform(0, 1.6) * self._random.uniform(0, 2, during.sum())
            vectors[during] += np.outer(rise, lean / (lean @ text))
        # The things that a text names are about for most of its recording.
        gist = self._gist(example)
        lean = gist - neutral.mean(axis=0)
        vectors += unit * self._random.uniform(0.5, 1.5) * lean / (lean @ gist)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return replace(example, embeddings=replace(example.embeddings, vectors=vectors))

    def under_other_talk(self, example: Example) -> Example:
        """With a stretch of some other recording's narration."""
        talk = self._talks[self._random.integers(len(self._talks))]
        duration_s = example.embeddings.duration_s
        from_s = self._random.uniform(0, max(talk.embeddings.duration_s - duration_s, 0))
        return replace(example, lines=excerpt(talk.lines, from_s, duration_s))

    def resampled(self, example: Example) -> Example:
        """As if only keyframes were read, about 2 s apart."""
        old = example.embeddings
        kept = np.unique(nearest_sample(old.time_s, np.arange(self._random.uniform(0, 2), old.duration_s, 2)))
        return replace(example, embeddings=Embeddings(old.duration_s, old.time_s[kept], old.vectors[kept]))

    def framed(self, example: Example, *, teaser: bool) -> Example:
        """Between two cards that suit the text and, with `teaser`, after glimpses of what is to come."""
        random, old = self._random, example.embeddings
        cards = random.permutation(self._material.cards)[:30]
        suits = (cards @ self._encoders.wholes(example).T).max(axis=1)
        first, last = (
            np.tile(card, (int(random.integers(2, 12)), 1)) for card in cards[np.argsort(-suits)[:2]]
        )
        middles_s = [np.mean(step.spans[0]) for step in example.steps if step.spans and teaser]
        glimpses = old.vectors[nearest_sample(old.time_s, random.permutation(middles_s)[:3].repeat(2))]
        opening, ending = (
            Embeddings(len(vectors), np.arange(len(vectors), dtype=float), vectors.astype(np.float32))
            for vectors in (np.concatenate([glimpses, first]), last)
        )
        by_s = opening.duration_s
        steps = (Step(s.text, tuple((a + by_s, b + by_s) for a, b in s.spans)) for s in example.steps)
        lines = (Cue(line.start + by_s, line.end + by_s, line.text) for line in example.lines)
        return Example(Embeddings.join([opening, old, ending]), tuple(steps), tuple(lines))

    def _reworded(self, example: Example) -> Example:
        if self._chance(0.2):
            example = self.as_on_a_site(example)
        steps = list(example.steps)
        if self._chance(0.2):
            kept = self._random.permutation(len(steps))[: self._random.integers(1, len(steps) + 1)]
            steps = [steps[n] for n in (kept if self._chance(0.4) else sorted(kept))]
        return replace(example, steps=tuple(steps))

    def as_on_a_site(self, example: Example) -> Example:
        """Steps of several sentences, with quantities and asides."""
        steps: list[Step] = []
        for step in example.steps:
            # A sentence always gets the same detail, so that there are few to embed.
            detail = (*DETAILS, "")[len(step.text) % (len(DETAILS) + 1)]
            text = f"{step.text.rstrip('. ').capitalize()}{detail}."
            text += f" {self._random.choice(ASIDES)}" * self._chance(0.5)
            if steps and self._chance(0.35):
                steps[-1] = Step(f"{steps[-1].text} {text}", steps[-1].spans + step.spans)
            else:
                steps.append(Step(text, step.spans))
        return replace(example, steps=tuple(steps))

    def _chance(self, probability: float) -> bool:
        return bool(self._random.random() < probability)


def excerpt(lines: Sequence[Cue], from_s: float, duration_s: float) -> tuple[Cue, ...]:
    """The whole lines of a stretch, timed from its start."""
    moved = (Cue(line.start - from_s, line.end - from_s, line.text) for line in lines)
    return tuple(line for line in moved if line.start >= 0 and line.end <= duration_s)


def stretched(film: Embeddings, duration_s: float, start: float = 0.0) -> Embeddings:
    """The film's pictures over another length, beginning at the share `start` of it and wrapping round."""
    time_s = np.arange(0, duration_s, 1.0)
    shown_s = (time_s / duration_s + start) % 1 * film.duration_s
    return Embeddings(duration_s, time_s, film.vectors[nearest_sample(film.time_s, shown_s)])


def labels(step: Step, time_s: Floats) -> np.ndarray:
    """Whether the step is going on at each time."""
    starts_s, ends_s = np.reshape(step.spans, (-1, 2)).T
    return np.asarray(((starts_s[:, None] <= time_s) & (time_s < ends_s[:, None])).any(axis=0))
