"""Where each step's best moment lies, weighing three accounts of how the text fits the recording.

The text has nothing to do with it; or some steps appear, anywhere; or nearly all appear, in order. Each
account is a probability model over one moment (or none) per step, and the evidence picks among them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from textlapse.core.arrays import Floats
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import Settings

UNRELATED_PRIOR = 0.05
SHOWN_IF_UNORDERED = 0.7
SHOWN_IF_ORDERED = 0.975


@dataclass(frozen=True)
class Alignment:
    in_order: bool
    moment: Floats
    """By step and sample, the probability that this is the step's moment. A row sums to P(step is shown)."""


def align(log_odds: Floats, scenes: Scenes, order_prior: float, settings: Settings) -> Alignment:
    """`log_odds[step, sample]` favours the step's moment being there over the step being absent."""
    log_odds = log_odds + np.log(scenes.share).astype(np.float32)
    anywhere, evidence_anywhere = _anywhere(log_odds, scenes, settings)
    ordered, evidence_ordered = _ordered(log_odds, scenes, settings)
    prior = np.array([UNRELATED_PRIOR, 1 - order_prior, order_prior])
    belief = np.log(prior) + np.array([0.0, evidence_anywhere, evidence_ordered])
    _, p_anywhere, p_ordered = np.exp(belief - np.logaddexp.reduce(belief)).tolist()
    return Alignment(p_ordered > p_anywhere, p_anywhere * anywhere + p_ordered * ordered)


def _anywhere(log_odds: Floats, scenes: Scenes, settings: Settings) -> tuple[Floats, float]:
    odds = SHOWN_IF_UNORDERED * np.exp(np.minimum(log_odds, 60))
    total = odds.sum(axis=1, keepdims=True) + 1 - SHOWN_IF_UNORDERED
    moment = odds / total
    # A few damped rounds of belief propagation move a step off a scene that another explains better.
    for _ in range(4):
        free = np.log1p(-settings.rivalry * np.minimum(scenes.gather(moment), 1))
        left = odds * np.exp(free.sum(axis=0) - free - free.sum(axis=0).max())
        moment = (moment + left / (left.sum(axis=1, keepdims=True) + 1 - SHOWN_IF_UNORDERED)) / 2
    return moment, float(np.log(total).sum())


def _ordered(log_odds: Floats, scenes: Scenes, settings: Settings) -> tuple[Floats, float]:
    """Forward-backward over the steps, where the state is the moment of the last step that was shown."""
    steps = len(log_odds)
    gap = settings.step_gap / steps
    # One more step among m in order has about an m-th of the room, which the factor `steps` gives back.
    shown = np.float32(np.log(SHOWN_IF_ORDERED * steps))
    before = np.searchsorted(scenes.progress, scenes.progress - gap, side="right")
    after = np.searchsorted(-scenes.progress[::-1], -scenes.progress[::-1] - gap, side="right")

    forward, evidence = _sweep(log_odds + shown, before, settings)
    backward, _ = _sweep(log_odds[::-1, ::-1] + shown, after, settings)
    _, chance = _sweep(np.broadcast_to(np.log(scenes.share) + shown, log_odds.shape), before, settings)
    moment = np.exp(forward + backward[::-1, ::-1] + log_odds + shown - np.float32(evidence))
    return moment, evidence - chance


def _sweep(log_odds: Floats, room: NDArray[np.intp], settings: Settings) -> tuple[Floats, float]:
    """The log weight of all ways to reach each step at each sample, and of all ways through.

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
