"""Temporal context for a short single take, in which every frame looks much like every other.

There the match with the text is weak evidence. How much the picture changes says when something happens,
and a step's wording and place in the text say how early to expect it. Those habits belong to short takes,
so no other recording is ever given to the model in `takes`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.vectors import variety
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.designs import SHARPNESS
from textlapse.networks.graphs import Network
from textlapse.networks.inputs import Reading, Sentence

LONGEST_S = 90.0
MOST_VARIETY = 0.19
"""The mean cosine distance between samples. Edited video lies above this."""

SIGNALS = {"own match": "match", "mean match": "match", "change": "activity", "novelty": "activity"}
LAGS_S = np.array([-5.0, -2.0, 0.0, 2.0, 5.0])
NOW = len(LAGS_S) // 2
PLACE_WIDTH = 5
_SPREAD_S = 1.5


def is_take(embeddings: Embeddings) -> bool:
    """Whether the video is a single take: short, and with no cut to another scene."""
    return embeddings.duration_s <= LONGEST_S and variety(embeddings.vectors) <= MOST_VARIETY


@dataclass(frozen=True)
class Evidence:
    """A row for each step at each sample, step by step."""

    signals: Floats
    """Each of `SIGNALS`, at every lag."""
    place: Floats
    step: np.ndarray
    sample: np.ndarray
    """Indices into `wording` and `look`."""
    wording: Floats
    look: Floats
    """How each sample differs from the take's mean."""

    @classmethod
    def of(cls, clip: Embeddings, sentences: Sequence[Sentence], reading: Reading | None) -> "Evidence":
        """With no `reading`, the picture is not looked at."""
        wording, time_s = np.stack([sentence.clip for sentence in sentences]), clip.time_s
        steps, samples = len(wording), len(time_s)
        step, sample = np.divmod(np.arange(steps * samples), samples)
        through, order = time_s[sample] / clip.duration_s, (step + 0.5) / steps
        sizes = np.broadcast_to([1 / steps, clip.duration_s / LONGEST_S], (len(step), 2))
        place = np.column_stack([through, order, np.abs(through - order), sizes])
        if not reading:
            nothing = np.zeros((len(step), len(SIGNALS), len(LAGS_S)))
            return cls(nothing, place, step, sample, wording, np.zeros_like(clip.vectors))

        look = clip.vectors - clip.vectors.mean(axis=0)
        match = SHARPNESS * wording @ look.T + reading.learned
        change = np.diff(look, axis=0, prepend=look[:2][-1:])
        signals = np.stack(np.broadcast_arrays(match, match.mean(axis=0), _size(change), _size(look)), axis=1)
        signals -= signals.mean(axis=-1, keepdims=True)
        taps = np.exp(-0.5 * ((time_s[:, None, None] + LAGS_S[:, None] - time_s) / _SPREAD_S) ** 2)
        taps /= np.maximum(taps.sum(axis=-1, keepdims=True), 1)
        lagged = np.einsum("kcm,nlm->kncl", signals, taps, optimize=True)[step, sample]
        return cls(lagged, place, step, sample, wording, taps[:, NOW] @ look)

    @classmethod
    def join(cls, parts: Sequence["Evidence"]) -> "Evidence":
        """Several takes' evidence as one batch."""
        steps = samples = 0
        shifted = []
        for part in parts:
            shifted.append(vars(replace(part, step=part.step + steps, sample=part.sample + samples)))
            steps, samples = steps + len(part.wording), samples + len(part.look)
        return cls(**{name: np.concatenate([part[name] for part in shifted]) for name in shifted[0]})

    @property
    def arrays(self) -> list[np.ndarray]:
        """As the model of takes is given them."""
        return [part.astype(np.float32) if part.dtype.kind == "f" else part for part in vars(self).values()]

    def probability(self, takes: Network) -> Floats:
        """By step and sample, that the step is on screen."""
        [odds] = takes(*self.arrays)
        return np.asarray(np.exp(-np.logaddexp(0, -odds))).reshape(len(self.wording), -1)


def _size(vectors: Floats) -> Floats:
    """Lengths against their mean. The floor keeps the noise of a still picture from counting."""
    length = np.linalg.norm(vectors, axis=1)
    return np.asarray(3 * np.minimum(length / max(length.mean(), 0.1), 3))
