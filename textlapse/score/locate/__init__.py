"""From each step's similarity to each sample, to the visits of the steps. Any scorer of steps can use it.

`align` gives each step that is shown one primary moment. Other peaks of its similarity are its returns, and
`visits` grows every moment into a visit.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.score.locate.align import Alignment, align
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import LocateSettings
from textlapse.score.locate.visits import EXTRA_DISCOUNT, Moment, extent, visits_around
from textlapse.score.peaks import peaks

SUBJECT_WORDS = 4
"""A step of up to this many words names a subject, which may well come back, rather than an action."""
NAME_WORDS = 3
LEAST_RANGE = 0.02
"""A step whose similarity varies less than this looks the same throughout."""


def locate(
    steps: tuple[str, ...],
    similarity: Floats,
    threshold: Floats,
    scenes: Scenes,
    settings: LocateSettings,
    speech_bonus: Floats | float = 0.0,
) -> Relevance:
    """Place the steps by `similarity[step, sample]`, which is on the scale of a CLIP cosine.

    At `threshold[step]` it is evidence neither way. `speech_bonus` is added to the similarity after
    pooling, since it is already spread over time.
    """
    is_subject = np.array([len(steps) == 1 or len(step.split()) <= SUBJECT_WORDS for step in steps])
    pooled = scenes.pool(similarity) + speech_bonus
    presence = settings.present_gain * (pooled - threshold[:, None].astype(np.float32))
    # A list of subjects is seldom in the order of the video; a list of actions usually is.
    order_prior = 0.01 if len(steps) == 1 else 0.8 - 0.6 * float(is_subject.mean())
    log_odds = _position_log_odds(pooled, scenes, settings) + presence.max(axis=1, keepdims=True)
    log_odds -= settings.name_penalty * all(len(step.split()) <= NAME_WORDS for step in steps)
    alignment = align(log_odds, scenes, order_prior, settings)
    is_subject &= not alignment.in_order

    # Pooling spills a good match into the scenes beside it, so edges are taken from a plain mean.
    similarity = scenes.smooth(similarity) + speech_bonus
    # A subject may fill most of the recording, so its baseline cannot be taken from the recording alone.
    baseline = np.quantile(similarity, 0.25, axis=1)
    baseline = np.where(is_subject, np.minimum(baseline, threshold), baseline)[:, None].astype(np.float32)
    best = similarity.max(axis=1, keepdims=True)
    normalised = 1 - (best - similarity) / np.maximum(best - baseline, LEAST_RANGE)

    primaries = _best_moments(alignment, scenes, settings)
    least_to_return = np.where(
        is_subject, settings.subject_threshold, np.inf if alignment.in_order else settings.return_threshold
    )
    returns = _returns(
        primaries, normalised, (normalised > least_to_return[:, None]) & (presence > 0), scenes, settings
    )
    visits = visits_around(primaries + returns, normalised, scenes, settings.edge_threshold)

    score = 0.5 * np.clip(normalised[[moment.step for moment in primaries]].max(axis=0, initial=0), 0, 1)
    for visit in visits:
        score[slice(*np.searchsorted(scenes.time_s, [visit.start_s, visit.end_s]))] += 0.5 * visit.confidence
    return Relevance(float(scenes.edges_s[-1]), scenes.time_s, score, steps, visits)


def _position_log_odds(similarity: Floats, scenes: Scenes, settings: LocateSettings) -> Floats:
    """If a step is shown, the log of how much likelier each sample is than one picked at random."""
    spread = np.hypot(similarity.std(axis=1, keepdims=True), settings.spread_floor)
    logit = (similarity - similarity.max(axis=1, keepdims=True)) * settings.sharpness / spread
    # When the view hardly changes, every sample matches about as well, and steps are where things happen.
    logit += settings.activity * np.exp(-scenes.variety / settings.one_view) * scenes.activity()
    return np.asarray(logit - np.log(np.exp(logit) @ scenes.share.astype(np.float32))[:, None])


def _best_moments(alignment: Alignment, scenes: Scenes, settings: LocateSettings) -> list[Moment]:
    """One for each step that is probably shown."""
    found = np.flatnonzero(alignment.moment.sum(axis=1) > settings.found_above)
    on_screen = scenes.gather(alignment.moment)
    # Summed over scenes, the probability peaks well inside one, and not at a lucky frame on its edge.
    posterior = on_screen[found]
    samples = _best_in_order(posterior) if alignment.in_order else posterior.argmax(axis=1).tolist()
    # Soft scenes never gather all of a step's probability. This curve gives how often a moment is right.
    odds = (on_screen.sum(axis=0) / settings.even_odds) ** 4
    some_step = odds / (1 + odds)
    return [
        Moment(n, int(step), float(some_step[n]), primary=True)
        for step, n in zip(found, samples, strict=True)
    ]


def _best_in_order(posterior: Floats) -> list[int]:
    """One sample per row, never going back, with the greatest total, by dynamic programming."""
    total = posterior.copy()
    for row in range(1, len(total)):
        total[row] += np.maximum.accumulate(total[row - 1])
    samples = [total.shape[1] - 1]
    for row_total in total[::-1]:
        samples.append(int(row_total[: samples[-1] + 1].argmax()))
    return samples[:0:-1]


def _returns(
    primaries: list[Moment],
    normalised: Floats,
    convincing: NDArray[np.bool_],
    scenes: Scenes,
    settings: LocateSettings,
) -> list[Moment]:
    """Other places where a step is `convincing` by itself, or looks just as it did at its best moment."""
    taken = np.zeros(len(scenes.time_s), dtype=bool)
    for primary in primaries:
        taken[extent(normalised[primary.step], primary.sample, settings.edge_threshold)] = True
    returns = []
    for primary in sorted(primaries, key=lambda moment: -moment.confidence):
        own = normalised[primary.step]
        alike = (
            1 - scenes.vectors @ scenes.vectors[primary.sample] < settings.return_distance * scenes.variety
        )
        eligible = convincing[primary.step] | (alike & (own > settings.subject_threshold))
        window = partial(extent, own, edge_threshold=settings.edge_threshold)
        returns += [
            Moment(peak, primary.step, EXTRA_DISCOUNT * primary.confidence * float(own[peak]))
            for peak in peaks(own, eligible, window, taken)
        ]
    return returns
