"""From how like each step each sample looks, to where the steps are. Any scorer of steps can use it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textlapse.relevance import Floats, Relevance, Visit
from textlapse.score.align import align
from textlapse.score.scenes import Scenes
from textlapse.score.settings import Settings

SUBJECT_WORDS = 4
"""A step of up to this many words names a subject, which may well come back, rather than an action."""
LEAST_RANGE = 0.02
"""A step whose similarity varies less than this looks the same throughout."""
LONGEST_VISIT_S = 60.0
"""A longer stretch becomes several visits, so that it is sampled in several places."""


@dataclass(frozen=True, order=True)
class _Moment:
    sample: int
    step: int
    confidence: float


def locate(
    steps: tuple[str, ...], similarity: Floats, level: Floats, scenes: Scenes, settings: Settings
) -> Relevance:
    """`similarity[step, sample]` is on the scale of a CLIP cosine. At `level[step]` it is evidence neither way."""
    best = similarity.max(axis=1, keepdims=True)
    low = np.quantile(similarity, 0.25, axis=1, keepdims=True).astype(np.float32)
    height = 1 - (best - similarity) / np.maximum(best - low, LEAST_RANGE)
    presence = settings.present_gain * (similarity - level[:, None])

    where = (
        (similarity - best)
        * settings.sharpness
        / np.hypot(similarity.std(axis=1, keepdims=True), settings.spread_floor)
    )
    where -= np.log(np.exp(where) @ scenes.share.astype(np.float32))[:, None]
    is_subject = np.array([len(step.split()) <= SUBJECT_WORDS for step in steps])
    # A list of subjects is seldom in the order of the video; a list of actions usually is.
    order_prior = 0.01 if len(steps) == 1 else 0.8 - 0.6 * float(is_subject.mean())
    alignment = align(where + presence.max(axis=1, keepdims=True), scenes, order_prior, settings)

    found = np.flatnonzero(alignment.moment.sum(axis=1) > settings.found_above)
    on_screen = scenes.gather(alignment.moment)
    pick = on_screen / scenes._weight**settings.centring
    samples = _best_in_order(pick[found]) if alignment.in_order else pick[found].argmax(axis=1)
    anything = np.minimum(on_screen.sum(axis=0), 1)
    moments = [_Moment(int(n), int(k), float(anything[n])) for k, n in zip(found, samples, strict=True)]

    claimed = np.zeros(len(scenes.time_s), dtype=bool)
    for moment in moments:
        claimed[slice(*_extent(height[moment.step], moment.sample, settings))] = True
    for first in sorted(moments, key=lambda m: -m.confidence):
        step = first.step
        alike = scenes.vectors @ scenes.vectors[first.sample] > settings.return_likeness
        as_subject = alike | (len(steps) == 1) | (is_subject[step] and not alignment.in_order)
        needed = np.where(
            as_subject, settings.subject_height, 2 if alignment.in_order else settings.return_height
        )
        candidates = np.flatnonzero((height[step] > needed) & (alike | (presence[step] > 0)) & ~claimed)
        for sample in candidates[np.argsort(-height[step, candidates], kind="stable")].tolist():
            if not claimed[sample]:
                claimed[slice(*_extent(height[step], sample, settings))] = True
                moments.append(_Moment(sample, step, 0.99 * first.confidence * float(height[step, sample])))

    visits = _visits(sorted(moments), height, scenes, settings)
    score = 0.5 * np.clip(height[found].max(axis=0, initial=0), 0, 1)
    for visit in visits:
        score[(scenes.time_s >= visit.start_s) & (scenes.time_s < visit.end_s)] += 0.5 * visit.confidence
    return Relevance(float(scenes.edges_s[-1]), scenes.time_s, score, steps, visits)


def _best_in_order(value: Floats) -> list[int]:
    """One sample per row, never going back, with the greatest total."""
    total = value.copy()
    for row in range(1, len(total)):
        total[row] += np.maximum.accumulate(total[row - 1])
    samples = [total.shape[1] - 1]
    for row_total in total[::-1]:
        samples.append(int(row_total[: samples[-1] + 1].argmax()))
    return samples[:0:-1]


def _extent(height: Floats, sample: int, settings: Settings) -> tuple[int, int]:
    """The half-open run of samples around `sample` that stay near its height."""
    outside = np.flatnonzero(
        height < min(height[sample], 1) - (1 - settings.edge_height) * max(height[sample], 0.5)
    )
    index = int(np.searchsorted(outside, sample))
    return int(outside[index - 1]) + 1 if index else 0, int(outside[index]) if index < len(outside) else len(
        height
    )


def _visits(moments: list[_Moment], height: Floats, scenes: Scenes, settings: Settings) -> tuple[Visit, ...]:
    spans = [scenes.edges_s[list(_extent(height[m.step], m.sample, settings))].tolist() for m in moments]
    for index, (left, right) in enumerate(pairwise(moments)):
        if spans[index][1] > spans[index + 1][0]:
            if left.sample == right.sample:
                border_s = float(scenes.edges_s[left.sample : left.sample + 2].mean())
            else:
                between = slice(left.sample, right.sample)
                lead = np.cumsum(height[left.step, between] - height[right.step, between])
                border_s = float(scenes.edges_s[left.sample + 1 + lead.argmax()])
            spans[index][1] = min(spans[index][1], border_s)
            spans[index + 1][0] = max(spans[index + 1][0], border_s)
    return tuple(
        Visit(m.step, start_s, end_s, float(scenes.time_s[m.sample]), m.confidence)
        for m, (start_s, end_s) in zip(moments, spans, strict=True)
    )
