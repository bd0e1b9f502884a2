"""Examples made by joining clips: sentences in order or in none, and subjects that come back."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from features.train.scorer.records import Clip, Example, Step
from textlapse.core.arrays import Floats
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.regions.nouns import NOUNS

WORDINGS = ("{}", "{}s", "a {}", "the {}", "I can see some {}s", "show me the parts with a {}")
CAPTIONS = 6
"""Of each clip, so many serve as steps. More would only take longer to embed."""
CLEAR_SHARE = 0.3
"""A clip shows a subject if this share of its captions name it, and does not if none does."""
COMMON_SHARE = 0.15
"""A noun that is used of more clips than this, like "man", is often on screen without being named."""
_MOST_ABSENT = 4
FEWEST_CLIPS = _MOST_ABSENT + 2


def subjects_named(captions: Sequence[Sequence[str]]) -> dict[str, Floats]:
    """For each noun that can serve as a subject, the share of each clip's captions that name it."""
    counts = [Counter(word for text in texts for word in _singulars(text)) for texts in captions]
    sizes = np.array([len(texts) for texts in captions])
    named = {noun: np.array([count[noun] for count in counts]) / sizes for noun in NOUNS}
    return {
        noun: share
        for noun, share in named.items()
        if share.max() >= CLEAR_SHARE and np.count_nonzero(share) < max(COMMON_SHARE * len(share), 2)
    }


class Programmes:
    def __init__(self, clips: Sequence[Clip], random: np.random.Generator) -> None:
        self._clips, self._random = clips, random
        looks = np.stack([clip.embeddings.vectors.mean(axis=0) for clip in clips])
        self._alike = np.argsort(-looks @ (looks.T / np.linalg.norm(looks, axis=1)), axis=1, kind="stable")
        self._named = subjects_named([clip.captions for clip in clips])

    def sentences(self, *, alike: bool, ordered: bool) -> Example:
        """Captions of some of the clips, and of some that are left out: fewer in a text that is in order."""
        random = self._random
        most = min(25, len(self._clips) - _MOST_ABSENT)
        count = int(random.integers(min(4, most), most + 1))
        pool = self._alike[random.integers(len(self._clips))][: count + 12 if alike else None]
        chosen = random.permutation(pool)
        places = np.sort(random.permutation(count)[: random.integers(1, count * 2 // 3 + 1)])
        if ordered:
            strays = count + np.arange(random.choice(3, p=[0.5, 0.35, 0.15]))
            places = np.insert(places, random.integers(len(places) + 1, size=len(strays)), strays)
        else:
            places = random.permutation([*places, *range(count, count + random.binomial(_MOST_ABSENT, 0.6))])
        texts = [self._clips[clip].captions[:CAPTIONS] for clip in chosen[places]]
        steps = [(str(random.choice(text)), [place]) for text, place in zip(texts, places, strict=True)]
        return self._joined(chosen[:count], steps)

    def subjects(self, count: int) -> Example:
        """Each is there or not by its own toss of a coin, and is worded in any way."""
        random = self._random
        count = min(count, len(self._named))
        nouns = random.choice(list(self._named), count, replace=False).tolist()
        shares = np.stack([self._named[noun] for noun in nouns])
        others = random.permutation(np.flatnonzero(~shares.any(axis=0)))
        chosen = list(others[: random.choice([1, 3, 8, 14, 20, 30])])
        for share in shares[random.random(count) < 0.5]:
            chosen += list(random.choice(np.flatnonzero(share >= CLEAR_SHARE), random.integers(1, 4)))
        # A camera may pass the same things again and again.
        order = np.tile(random.permutation(chosen), random.choice([1, 1, 2, 5]))[:40]
        steps = [
            (str(random.choice(WORDINGS)).format(noun), np.flatnonzero(share[order] > 0).tolist())
            for noun, share in zip(nouns, shares, strict=True)
        ]
        return self._joined(order, steps)

    def _joined(self, order: np.ndarray, steps: Sequence[tuple[str, Sequence[int]]]) -> Example:
        parts = [self._clips[clip].embeddings for clip in order]
        edges_s = np.cumsum([0.0, *(part.duration_s for part in parts)]).tolist()
        labelled = (
            Step(text, tuple((edges_s[place], edges_s[place + 1]) for place in places if place < len(parts)))
            for text, places in steps
        )
        return Example(Embeddings.join(parts), tuple(labelled))


def _singulars(caption: str) -> set[str]:
    return {form for word in re.findall(r"\w+", caption.lower()) for form in (word, word.removesuffix("s"))}
