"""Sparse Adaptive Sampling (Silva et al. 2018) and its second version (2021), as baselines.

Each segment keeps the few frames that best reconstruct it, and then smooths the worst transitions. CLIP's
vectors stand in for the hand-made descriptors and for the colour histograms, and no turns are detected.
"""

from itertools import pairwise

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.embeddings import Embeddings
from textlapse.job import Job
from textlapse.pace import miff
from textlapse.pace.agent.fitting import fit_path
from textlapse.pace.target import Target

FPS = 30
LONGEST_GAP = 100
_SHORTEST_DULL_RUN = 150
_COMPONENTS = 32
_POSITION_BINS = 100
_RIDGES = 10.0 ** -np.arange(1, 11)


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The frames that the job's version keeps, fitted to the exact length."""
    kept_s = sample(job.embeddings, relevance, target, version=2 if job.style == "sasv2" else 1)
    return fit_path(kept_s, job.duration_s, target)


def sample(embeddings: Embeddings, relevance: Relevance, target: Target, *, version: int) -> Floats:
    """The times of the frames that are kept."""
    time_s = np.arange(max(round(embeddings.duration_s * FPS), 1)) / FPS
    level = miff.levels(
        np.interp(time_s, relevance.time_s, relevance.score), FPS, shortest_dull_run=_SHORTEST_DULL_RUN
    )
    rates = miff.rates(level, embeddings.duration_s / target.length_s, fastest=target.max_speed)
    look, whitened = _describe(embeddings, time_s)

    segments, segment_rates = [], []
    for start, end, number in miff.runs(level):
        quota = max(round((end - start) / rates[number]), 1)
        position = np.eye(_POSITION_BINS)[np.arange(start, end) * _POSITION_BINS // len(time_s)]
        chosen = start + _reconstructing(np.hstack([whitened[start:end], position]), max(quota // 2, 1))
        segments.append(_smoothed(sorted({start, *chosen.tolist()}), look, rates[number], quota))
        segment_rates.append(rates[number])
    kept = [frame for segment in segments for frame in segment]
    if version == 2:
        for (before, after), pair in zip(pairwise(segments), pairwise(segment_rates), strict=True):
            kept += _repair(before[-1], after, look, round(np.mean(pair)))
    return np.unique(kept) / FPS


def _describe(embeddings: Embeddings, time_s: Floats) -> tuple[Floats, Floats]:
    """Each frame's principal components, as they are and whitened."""
    centred = embeddings.vectors - embeddings.vectors.mean(axis=0)
    axes, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    components = (axes * lengths).T[:_COMPONENTS]
    look = np.stack([np.interp(time_s, embeddings.time_s, component) for component in components], axis=1)
    return look, look / np.sqrt(look.var(axis=0) + 1e-4)


def _reconstructing(descriptors: Floats, count: int) -> np.ndarray:
    """About `count` rows that sum to the whole, by locality-constrained linear coding."""
    whole = descriptors.sum(axis=0)
    offsets = descriptors / np.linalg.norm(descriptors, axis=1, keepdims=True) - whole / np.linalg.norm(whole)
    near = np.argsort(np.square(offsets).sum(axis=1), kind="stable")[: 2 * count]
    values, axes = np.linalg.eigh(offsets[near] @ offsets[near].T)
    ridged = np.maximum(values, 0)[:, None] + _RIDGES * max(values.sum(), 1e-12)
    positive = axes @ (axes.sum(axis=0)[:, None] / ridged) > 0
    return np.asarray(near[positive[:, np.abs(positive.sum(axis=0) - count).argmin()]])


def _cost(look: Floats, left: int, right: int, rate: float) -> float:
    if right - left < 2:
        return -np.inf
    return float(np.linalg.norm(look[left] - look[right])) * (right - left - rate)


def _smoothed(frames: list[int], look: Floats, rate: float, quota: int) -> list[int]:
    """Halve the long gaps, then split the worst transition until `quota` frames are kept."""
    while long := [(left + right) // 2 for left, right in pairwise(frames) if right - left >= LONGEST_GAP]:
        frames = sorted(frames + long)
    costs = [_cost(look, left, right, rate) for left, right in pairwise(frames)]
    while len(frames) < quota and (worst := max(costs, default=-np.inf)) > -np.inf:
        at = costs.index(worst)
        left, right = frames[at : at + 2]
        inside = np.arange(left + 1, right)
        change = np.square(look[inside] - look[left]).sum(1) + np.square(look[inside] - look[right]).sum(1)
        crowding = np.maximum(rate - (inside - left), 0) + np.maximum(rate - (right - inside), 0)
        middle = int(inside[np.argmin(change / (change.max() or 1) + crowding / (crowding.max() or 1) / 2)])
        frames.insert(at + 1, middle)
        costs[at : at + 1] = _cost(look, left, middle, rate), _cost(look, middle, right, rate)
    return frames


def _repair(last: int, following: list[int], look: Floats, rate: float) -> list[int]:
    """The frames that bridge two segments, if their join is long or worse than the second's transitions."""
    gap = following[0] - last
    usual = [cost for pair in pairwise(following) if (cost := _cost(look, *pair, rate)) > -np.inf]
    if gap >= LONGEST_GAP or _cost(look, last, following[0], rate) > np.mean(usual or [0]):
        return _smoothed([last, following[0]], look, rate, round(gap / rate) + 1)
    return []
