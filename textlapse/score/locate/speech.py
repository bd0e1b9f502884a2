"""Late fusion of speech: a bonus on a step's similarity to the picture, wherever the words agree with it.

Words that match no step add nothing, so chatter and music leave the picture to decide alone.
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
MARGIN_SCALE = 0.01
"""How far from its threshold a step's CLIP similarity must be to decide whether the step is shown."""


@dataclass(frozen=True)
class SpeechSettings:
    """`benchmarks/narration.py --train` measures these on training data."""

    # A passage's agreement with a step, from 0 to 1
    unrelated: float = 0.3
    """There is none up to this cosine..."""
    margin: float = 0.15
    """...or up to this much above the step's median, in a talk that is all on one subject..."""
    rise: float = 0.3
    """...and it is complete at this much more."""

    # The reliability of the speech, by the mean over the steps of their best agreement
    chance: float = 0.15
    """Speech about something else reaches this, and has no reliability..."""
    certain: float = 0.55
    """...and speech that reaches this is fully reliable."""

    # The bonus for complete and reliable agreement, as a CLIP cosine
    bonus: float = 0.02
    deciding_bonus: float = 0.45
    """So much more where the picture is uninformative: if it shows one view..."""
    one_view: float = 0.15
    """...fading over this much cosine distance between its samples..."""
    unseen_power: float = 4.0
    """...or few of the steps, by this power of the share that it does not show."""

    # A step said nearly word for word counts however unreliable the rest of the talk is.
    paraphrase: float = 0.7
    quotation: float = 0.9
    quotation_bonus: float = 0.1
    """Its bonus rises to this between those two cosines..."""
    vague_words: float = 5
    specific_words: float = 9
    """...and between these lengths of the step, since a few words may be said of anything."""

    reach_s: float = 3.5
    """How long before and after the words the step is likely to be shown."""


DEFAULTS = SpeechSettings()


@dataclass(frozen=True)
class Spoken:
    """The similarity of each step to each passage of speech."""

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


def bonus(spoken: Spoken, scenes: Scenes, margin: Floats, settings: SpeechSettings = DEFAULTS) -> Floats:
    """By step and sample, what to add to the step's CLIP similarity.

    `margin[step]` is how far that similarity, at its best, is above the threshold for being shown.
    """
    # The padding keeps a lone sentence from being its own median.
    median = np.median(np.pad(spoken.cosine, ((0, 0), (0, 4))), axis=1, keepdims=True)
    floor = np.maximum(settings.unrelated, median + settings.margin)
    agreement = np.clip((spoken.cosine - floor) / settings.rise, 0, 1)
    reliability = np.interp(agreement.max(axis=1).mean(), [settings.chance, settings.certain], [0, 1])
    unseen = np.mean(1 / (1 + np.exp(margin / MARGIN_SCALE)))
    uninformative = max(np.exp(-((scenes.variety / settings.one_view) ** 2)), unseen**settings.unseen_power)
    bonuses = agreement * reliability * (settings.bonus + settings.deciding_bonus * uninformative)
    quoted = np.interp(
        spoken.cosine, [settings.paraphrase, settings.quotation], [0, settings.quotation_bonus]
    )
    bonuses += (
        quoted
        * np.interp(spoken.step_words, [settings.vague_words, settings.specific_words], [0, 1])[:, None]
    )

    near = np.zeros((len(bonuses), len(scenes.time_s)), np.float32)
    for passage in np.flatnonzero(bonuses.any(axis=0)):
        start_s, end_s = spoken.spans_s[passage]
        apart_s = np.maximum(np.maximum(start_s - scenes.time_s, scenes.time_s - end_s), 0)
        reached = np.flatnonzero(apart_s < 3 * settings.reach_s)
        closeness = np.exp(-((apart_s[reached] / settings.reach_s) ** 2) / 2)
        near[:, reached] = np.maximum(near[:, reached], bonuses[:, passage, None] * closeness)
    return near
