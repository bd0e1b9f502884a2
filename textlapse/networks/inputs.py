"""What VDAN is given of a recording and of a text, and what it makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.graphs import Networks

# Pictures times sentences in one pass, which keeps memory flat.
_PAIRS = 20_000


@dataclass(frozen=True)
class Pictures:
    clip: Embeddings
    phi: Floats
    """The visual feature of each sample."""

    @classmethod
    def of(cls, clip: Embeddings, backbone: Floats, window_s: float) -> "Pictures":
        """From the backbone's vector for each sample, averaged over the window around it."""
        if not window_s:
            return cls(clip, backbone)
        first = np.searchsorted(clip.time_s, clip.time_s - window_s / 2)
        end = np.searchsorted(clip.time_s, clip.time_s + window_s / 2, side="right")
        phi = np.zeros_like(backbone)
        for lag in range(int((end - first).max())):
            inside = np.flatnonzero(first + lag < end)
            phi[inside] += backbone[first[inside] + lag]
        return cls(clip, np.asarray(phi / (end - first)[:, None], np.float32))


@dataclass(frozen=True)
class Sentence:
    clip: Floats
    """Its unit vector in CLIP's space."""
    tokens: Floats
    """From the text backbone: a row for each word or, for T, one for the whole."""


@dataclass(frozen=True)
class Reading:
    video: Floats
    document: Floats
    """By sample, the two unit vectors."""
    attention: Floats
    learned: Floats
    """By sentence and sample, as in `vdan.Output`."""

    @property
    def cosine(self) -> Floats:
        """The paper's relevance."""
        return np.asarray(np.einsum("nd,nd->n", self.video, self.document))


def read(networks: Networks, pictures: Pictures, sentences: Sequence[Sentence]) -> Reading:
    """Run VDAN over every sample, with the sentences as its document."""
    # Sentences of one length go together, so that none needs padding.
    vectors: dict[int, Floats] = {}
    for length in {len(sentence.tokens) for sentence in sentences}:
        alike = {n: sentence.tokens for n, sentence in enumerate(sentences) if len(sentence.tokens) == length}
        vectors.update(zip(alike, networks.sentences(np.stack([*alike.values()]))[0], strict=True))
    document = np.stack([vectors[n] for n in range(len(sentences))])[None]
    in_clip = np.stack([sentence.clip for sentence in sentences], axis=1)
    step = min(max(_PAIRS // len(sentences), 1), 1024)
    batches = (slice(at, at + step) for at in range(0, len(pictures.phi), step))
    outputs = [
        networks.document(pictures.phi[b], document, pictures.clip.vectors[b] @ in_clip) for b in batches
    ]
    video, documents, attention, learned = map(np.concatenate, zip(*outputs, strict=True))
    return Reading(video, documents, attention.T, learned.T)
