"""The posterior of each step's moment, by Bayesian model averaging over three hypotheses about the text.

Step k of K is shown at one sample t_k, or is absent. With r[k, n] = exp(log_odds[k, n]) the likelihood ratio
of t_k = n against absence, and w[n] the sample's share of the time, the marginal likelihoods are:

    unrelated   Z0 = 1
    unordered   Z1 = prod_k (1 - p + p sum_n w[n] r[k, n])               p = SHOWN_IF_UNORDERED
    ordered     Z2 = A(r) / A(1)                                         q = SHOWN_IF_ORDERED

A is the forward sum of a left-to-right HMM whose state is the sample of the last step shown:

    A(r) = sum over t_1 <= ... <= t_K of prod_k { 1 - q                          if step k is absent
                                                { q K w[t_k] r[k, t_k] g(t_k)    if it is shown

where g is 1 at least `step_gap` / K of the way past the last step shown, and `same_place` if nearer. Then

    P(h | video) is proportional to prior[h] Z_h
    P(t_k = n | video) = P(unordered | video) P1(t_k = n) + P(ordered | video) P2(t_k = n)

P2 comes from the forward-backward algorithm, and P1 from loopy belief propagation, in which steps repel one
another from a scene.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import LocateSettings

UNRELATED_PRIOR = 0.05
SHOWN_IF_UNORDERED = 0.7
SHOWN_IF_ORDERED = 0.975


@dataclass(frozen=True)
class Alignment:
    """What the three hypotheses make of the steps."""

    in_order: bool
    """The ordered hypothesis is more probable than the unordered."""
    moment: Floats
    """By step and sample, the probability that this is the step's moment. A row sums to P(step is shown)."""


def align(log_odds: Floats, scenes: Scenes, order_prior: float, settings: LocateSettings) -> Alignment:
    """`log_odds[step, sample]` favours the step's moment being there over the step being absent."""
    log_odds = log_odds + np.log(scenes.share).astype(np.float32)
    unordered, evidence_unordered = _unordered(log_odds, scenes, settings)
    ordered, evidence_ordered = _ordered(log_odds, scenes, settings)
    prior = np.array([UNRELATED_PRIOR, 1 - order_prior, order_prior])
    posterior = np.log(prior) + np.array([0.0, evidence_unordered, evidence_ordered])
    _, p_unordered, p_ordered = np.exp(posterior - np.logaddexp.reduce(posterior)).tolist()
    return Alignment(p_ordered > p_unordered, p_unordered * unordered + p_ordered * ordered)


def _unordered(log_odds: Floats, scenes: Scenes, settings: LocateSettings) -> tuple[Floats, float]:
    odds = SHOWN_IF_UNORDERED * np.exp(np.minimum(log_odds, 60))
    total = odds.sum(axis=1, keepdims=True) + 1 - SHOWN_IF_UNORDERED
    moment = odds / total
    # A few damped rounds of belief propagation move a step off a scene that another explains better.
    for _ in range(4):
        free = np.log1p(-settings.exclusion * np.minimum(scenes.gather(moment), 1))
        left = odds * np.exp(free.sum(axis=0) - free - free.sum(axis=0).max())
        moment = (moment + left / (left.sum(axis=1, keepdims=True) + 1 - SHOWN_IF_UNORDERED)) / 2
    return moment, float(np.log(total).sum())


def _ordered(log_odds: Floats, scenes: Scenes, settings: LocateSettings) -> tuple[Floats, float]:
    """Forward-backward over the steps, where the state is the moment of the last step that was shown."""
    steps = len(log_odds)
    gap = settings.step_gap / steps
    # One more step among m in order has about an m-th of the room, which the factor `steps` gives back.
    shown = np.float32(np.log(SHOWN_IF_ORDERED * steps))
    before = np.searchsorted(scenes.progress, scenes.progress - gap, side="right")
    after = np.searchsorted(-scenes.progress[::-1], -scenes.progress[::-1] - gap, side="right")

    forward, evidence = _forward(log_odds + shown, before, settings)
    backward, _ = _forward(log_odds[::-1, ::-1] + shown, after, settings)
    _, chance = _forward(np.broadcast_to(np.log(scenes.share) + shown, log_odds.shape), before, settings)
    moment = np.exp(forward + backward[::-1, ::-1] + log_odds + shown - np.float32(evidence))
    return moment, evidence - chance


def _forward(log_odds: Floats, room: NDArray[np.intp], settings: LocateSettings) -> tuple[Floats, float]:
    """The forward algorithm: the log weight of all paths to each step at each sample, and of all paths.

    `room[n]` counts the samples far enough before n for the previous step.
    """
    skip, near, far = np.log([1 - SHOWN_IF_ORDERED, settings.same_place, 1 - settings.same_place])
    reach = np.empty(log_odds.shape, dtype=np.float32)
    # Entry 0 is the state in which no step has been shown yet.
    last = np.concatenate([[0.0], np.full(log_odds.shape[1], -np.inf)])
    for step, row in enumerate(log_odds):
        so_far = np.logaddexp.accumulate(last)
        reach[step] = np.logaddexp(far + so_far[room], near + so_far[1:])
        last += skip
        last[1:] = np.logaddexp(last[1:], reach[step] + row)
    return reach, float(np.logaddexp.reduce(last))
