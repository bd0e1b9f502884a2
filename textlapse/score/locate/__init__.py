"""From how like each step each sample looks, to where the steps are. Any scorer of steps can use it."""

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.score.locate.align import Alignment, align
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import Settings
from textlapse.score.locate.visits import Moment, extent, visits_around

SUBJECT_WORDS = 4
"""A step of up to this many words names a subject, which may well come back, rather than an action."""
NAME_WORDS = 3
LEAST_RANGE = 0.02
"""A step whose similarity varies less than this looks the same throughout."""


def locate(
    steps: tuple[str, ...],
    similarity: Floats,
    level: Floats,
    scenes: Scenes,
    settings: Settings,
    lift: Floats | float = 0.0,
) -> Relevance:
    """`similarity[step, sample]` is on the scale of a CLIP cosine. At `level[step]` it says nothing.

    `lift` is added to it as evidence that is already spread over time, and so is not pooled.
    """
    is_subject = np.array([len(steps) == 1 or len(step.split()) <= SUBJECT_WORDS for step in steps])
    pooled = scenes.pool(similarity) + lift
    presence = settings.present_gain * (pooled - level[:, None].astype(np.float32))
    # A list of subjects is seldom in the order of the video; a list of actions usually is.
    order_prior = 0.01 if len(steps) == 1 else 0.8 - 0.6 * float(is_subject.mean())
    log_odds = _where(pooled, scenes, settings) + presence.max(axis=1, keepdims=True)
    log_odds -= settings.name_doubt * all(len(step.split()) <= NAME_WORDS for step in steps)
    alignment = align(log_odds, scenes, order_prior, settings)
    is_subject &= not alignment.in_order

    # Pooling spills a good match into the scenes beside it, so edges are taken from a plain mean.
    similarity = scenes.smooth(similarity) + lift
    # A subject may fill most of the recording, so its low cannot be taken from the recording alone.
    low = np.quantile(similarity, 0.25, axis=1)
    low = np.where(is_subject, np.minimum(low, level), low)[:, None].astype(np.float32)
    best = similarity.max(axis=1, keepdims=True)
    height = 1 - (best - similarity) / np.maximum(best - low, LEAST_RANGE)

    firsts = _best_moments(alignment, scenes, settings)
    needed = np.where(
        is_subject, settings.subject_height, np.inf if alignment.in_order else settings.return_height
    )
    returns = _returns(firsts, height, (height > needed[:, None]) & (presence > 0), scenes, settings)
    visits = visits_around(firsts + returns, height, scenes, settings.edge_height)

    score = 0.5 * np.clip(height[[moment.step for moment in firsts]].max(axis=0, initial=0), 0, 1)
    for visit in visits:
        score[slice(*np.searchsorted(scenes.time_s, [visit.start_s, visit.end_s]))] += 0.5 * visit.confidence
    return Relevance(float(scenes.edges_s[-1]), scenes.time_s, score, steps, visits)


def _where(similarity: Floats, scenes: Scenes, settings: Settings) -> Floats:
    """If a step is shown, the log of how much likelier each sample is than one picked at random."""
    spread = np.hypot(similarity.std(axis=1, keepdims=True), settings.spread_floor)
    lead = (similarity - similarity.max(axis=1, keepdims=True)) * settings.sharpness / spread
    # When the view hardly changes, every sample matches about as well, and steps are where things happen.
    lead += settings.activity * np.exp(-scenes.variety / settings.one_view) * scenes.activity()
    return np.asarray(lead - np.log(np.exp(lead) @ scenes.share.astype(np.float32))[:, None])


def _best_moments(alignment: Alignment, scenes: Scenes, settings: Settings) -> list[Moment]:
    """One for each step that is probably shown."""
    found = np.flatnonzero(alignment.moment.sum(axis=1) > settings.found_above)
    on_screen = scenes.gather(alignment.moment)
    # Summed over scenes, the probability peaks well inside one, and not at a lucky frame on its edge.
    merit = on_screen[found]
    samples = _best_in_order(merit) if alignment.in_order else merit.argmax(axis=1).tolist()
    # Soft scenes never gather all of a step's probability. This curve gives how often a moment is right.
    odds = (on_screen.sum(axis=0) / settings.even_odds) ** 4
    some_step = odds / (1 + odds)
    return [Moment(n, int(step), float(some_step[n])) for step, n in zip(found, samples, strict=True)]


def _best_in_order(merit: Floats) -> list[int]:
    """One sample per row, never going back, with the greatest total."""
    total = merit.copy()
    for row in range(1, len(total)):
        total[row] += np.maximum.accumulate(total[row - 1])
    samples = [total.shape[1] - 1]
    for row_total in total[::-1]:
        samples.append(int(row_total[: samples[-1] + 1].argmax()))
    return samples[:0:-1]


def _returns(
    firsts: list[Moment], height: Floats, convincing: NDArray[np.bool_], scenes: Scenes, settings: Settings
) -> list[Moment]:
    """Other places where a step is `convincing` by itself, or looks just as it did at its best moment."""
    claimed = np.zeros(len(scenes.time_s), dtype=bool)
    for first in firsts:
        claimed[extent(height[first.step], first.sample, settings.edge_height)] = True
    returns = []
    for first in sorted(firsts, key=lambda moment: -moment.confidence):
        heights = height[first.step]
        alike = 1 - scenes.vectors @ scenes.vectors[first.sample] < settings.return_distance * scenes.variety
        candidates = np.flatnonzero(
            (convincing[first.step] | (alike & (heights > settings.subject_height))) & ~claimed
        )
        for sample in candidates[np.argsort(-heights[candidates], kind="stable")].tolist():
            if not claimed[sample]:
                claimed[extent(heights, sample, settings.edge_height)] = True
                # Always under the first, which the styles take as the step's best.
                returns.append(Moment(sample, first.step, 0.99 * first.confidence * float(heights[sample])))
    return returns
