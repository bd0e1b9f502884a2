"""Steps against what is said: a lift to a step's likeness to the picture, wherever the words agree with it.

Words that match no step lift nothing, so chatter and music leave the picture to decide alone.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.transcript import Cue, other_language
from textlapse.score.locate.scenes import Scenes
from textlapse.text import sentences

log = logging.getLogger(__name__)

PAUSE_S = 1.0
"""Lines closer together than this may be halves of one sentence."""
DOUBT = 0.01
"""How far from its level a step's CLIP similarity must be to say whether the step is shown."""


@dataclass(frozen=True)
class Weights:
    """`benchmarks/narration.py --train` measures these on training clips."""

    # A passage's agreement with a step, from 0 to 1
    unrelated: float = 0.3
    """There is none up to this cosine..."""
    lead: float = 0.15
    """...or up to this much above the step's median, in a talk that is all on one subject..."""
    rise: float = 0.3
    """...and it is complete at this much more."""

    # Trust in the speech, by the mean over the steps of their best agreement
    chance: float = 0.15
    """Speech about something else reaches this, and gets no trust..."""
    certain: float = 0.55
    """...and speech that reaches this gets it all."""

    # What complete and trusted agreement is worth, as a CLIP cosine
    lift: float = 0.02
    deciding_lift: float = 0.45
    """So much more where the picture has little to say: if it shows one view..."""
    one_view: float = 0.15
    """...fading over this much cosine distance between its samples..."""
    unseen_power: float = 4.0
    """...or few of the steps, by this power of the share that it does not show."""

    # A step said nearly word for word needs no trust in the rest of the talk.
    paraphrase: float = 0.7
    quotation: float = 0.9
    quotation_lift: float = 0.1
    """What it is worth rises to this between those two cosines..."""
    vague_words: float = 5
    specific_words: float = 9
    """...and between these lengths of the step, since a few words may be said of anything."""

    reach_s: float = 3.5
    """How long before and after the words the step is likely to be shown."""


WEIGHTS = Weights()


@dataclass(frozen=True)
class Spoken:
    """How like each step each passage of speech is."""

    spans_s: Floats
    """By passage, its start and end."""
    cosine: Floats
    """By step and passage."""
    step_words: list[int]


def compare(steps: Sequence[str], lines: Sequence[Cue]) -> Spoken | None:
    """None if nothing is said or, with a notice, if it is not in English."""
    if not lines:
        return None
    if language := other_language(lines):
        log.warning("The speech is in %s, so the steps are matched against the picture alone.", language)
        return None
    from textlapse.extract.speech.sentence_encoder import embed_passages, embed_sentences

    said = passages(lines)
    parts = [sentences(step) for step in steps]
    vectors = embed_sentences([sentence for part in parts for sentence in part])
    cosine = vectors @ embed_passages([passage.text for passage in said]).T
    # A step of several sentences is spoken of when any of them is.
    firsts = np.cumsum([0, *map(len, parts)])[:-1]
    spans_s = np.array([(p.start, p.end) for p in said])
    return Spoken(spans_s, np.maximum.reduceat(cosine, firsts), [len(step.split()) for step in steps])


def passages(lines: Sequence[Cue]) -> list[Cue]:
    """Each line alone and, if its sentence runs on, with the next: subtitles break anywhere."""
    joined = [
        Cue(line.start, after.end, f"{line.text} {after.text}")
        for line, after in pairwise(lines)
        if after.start - line.end < PAUSE_S and not line.text.endswith((".", "?", "!"))
    ]
    return [*lines, *joined]


def lift(spoken: Spoken, scenes: Scenes, lead: Floats, weights: Weights = WEIGHTS) -> Floats:
    """By step and sample, what to add to the step's CLIP similarity.

    `lead[step]` is how far that similarity, at its best, is above the level at which it says nothing.
    """
    # The padding keeps a lone sentence from being its own median.
    usual = np.median(np.pad(spoken.cosine, ((0, 0), (0, 4))), axis=1, keepdims=True)
    floor = np.maximum(weights.unrelated, usual + weights.lead)
    agreement = np.clip((spoken.cosine - floor) / weights.rise, 0, 1)
    trust = np.interp(agreement.max(axis=1).mean(), [weights.chance, weights.certain], [0, 1])
    unseen = np.mean(1 / (1 + np.exp(lead / DOUBT)))
    mute = max(np.exp(-((scenes.variety / weights.one_view) ** 2)), unseen**weights.unseen_power)
    worth = agreement * trust * (weights.lift + weights.deciding_lift * mute)
    quoted = np.interp(spoken.cosine, [weights.paraphrase, weights.quotation], [0, weights.quotation_lift])
    worth += (
        quoted * np.interp(spoken.step_words, [weights.vague_words, weights.specific_words], [0, 1])[:, None]
    )

    near = np.zeros((len(worth), len(scenes.time_s)), np.float32)
    for passage in np.flatnonzero(worth.any(axis=0)):
        start_s, end_s = spoken.spans_s[passage]
        apart_s = np.maximum(np.maximum(start_s - scenes.time_s, scenes.time_s - end_s), 0)
        reached = np.flatnonzero(apart_s < 3 * weights.reach_s)
        closeness = np.exp(-((apart_s[reached] / weights.reach_s) ** 2) / 2)
        near[:, reached] = np.maximum(near[:, reached], worth[:, passage, None] * closeness)
    return near
