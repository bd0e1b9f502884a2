"""What the order of the steps adds to each step's own evidence.

Step k has one moment t_k, which by its own evidence has the distribution p_k(t). If the text is in order,

    P(t_1, ..., t_K) is proportional to  prod_k p_k(t_k) (t_k - t_{k-1}),   t_1 <= ... <= t_K,

which is a Dirichlet(2) prior on the gaps: steps take time. Any step may stray from the chain, and then lies
anywhere. The forward-backward algorithm gives each moment's posterior, and the Bayes factor of order against
no order, in time linear in steps times cells.
"""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.score.locate.evidence import stacked
from textlapse.score.locate.numerics import below_best, blurred, expit, log_softmax

STRAY = 0.01
_FLOOR = -8.0
"""The log of a ratio too small to matter."""


class Alignment:
    """Each step's moment with and without order, as features for the networks."""

    def __init__(self, logits: Floats, pace: Floats, log_odds: float) -> None:
        """`logits[step, cell]` is log p_k(t), up to a constant for each step.

        Gaps are sums of `pace[cell]`, and `log_odds` are those of order before any evidence.
        """
        self._alone = log_softmax(logits)
        self._ordered, self.log_bayes_factor = _in_order(self._alone, np.log(pace))
        self.in_order = float(expit(log_odds + self.log_bayes_factor))
        """The probability that the text is in order."""
        self._crowd = sum(self._either(slice(step, step + 1)) for step in range(len(self._alone)))

    def channels(self, rows: slice) -> Floats:
        """By step, cell and feature."""
        steps, cells = self._alone.shape
        alone, ordered, either = self._alone[rows], self._ordered[rows], self._either(rows)
        index = np.arange(steps)[rows, None]
        # The first step has none before it, and the last none after.
        before = self._ordered[index[:, 0] - 1] * (index > 0)
        after = self._ordered[(index[:, 0] + 1) % steps] * (index < steps - 1)
        offset = ((np.arange(cells) + 0.5) / cells - (index + 0.5) / steps) * (steps > 1)
        return stacked(
            [
                np.maximum(below_best(alone), _FLOOR),
                *(np.maximum(below_best(np.log(p + 1e-12)), _FLOOR) for p in (ordered, either)),
                *(np.sqrt(blurred(np.abs(p), 2)) for p in (np.exp(alone), ordered, self._crowd - either)),
                either / either.max(axis=1, keepdims=True),
                either.cumsum(axis=1),
                self.in_order * (before.sum(axis=1, keepdims=True) - before.cumsum(axis=1)),
                self.in_order * after.cumsum(axis=1),
                *(self.in_order * np.sqrt(blurred(p, 2)) for p in (before, after)),
                self.in_order * offset,
                self.in_order * np.abs(offset),
                np.array(self.in_order),
            ]
        )

    def summary(self, rows: slice) -> Floats:
        """By step and feature: how sharply it is placed, how that suits the order, and who contests it."""
        alone, either = np.exp(self._alone[rows]), self._either(rows)
        contested = np.sum(alone * 9 * blurred(self._crowd - either, 4), axis=1)
        agreement = np.sqrt(alone * self._ordered[rows]).sum(axis=1)
        sharpness = [9 * blurred(p, 4).max(axis=1) for p in (alone, either)]
        return stacked([*sharpness, agreement, self.in_order * agreement, np.minimum(contested, 1)])

    def _either(self, rows: slice) -> Floats:
        return np.asarray(
            self.in_order * self._ordered[rows] + (1 - self.in_order) * np.exp(self._alone[rows])
        )


def _in_order(log_p: Floats, log_pace: Floats) -> tuple[Floats, float]:
    """The posterior of each step's moment if the text is in order, and the log Bayes factor for that."""
    steps, cells = log_p.shape
    if steps == 1:
        return np.exp(log_p), 0.0
    # One more step among K divides the volume of the chain by about (2K)^2, which this gives back.
    joins = float(np.log((1 - STRAY) * (2 * steps) ** 2 / cells))
    posterior = np.zeros(log_p.shape, np.float32)
    total = _sweep(log_p, log_pace, joins, posterior)
    _sweep(log_p[::-1, ::-1], log_pace[::-1], joins, posterior[::-1, ::-1])
    posterior += log_p
    posterior += joins - total
    np.exp(posterior, out=posterior)
    for row, own in zip(posterior, log_p, strict=True):
        row += max(1 - row.sum(), 0) * np.exp(own)
    by_chance = _sweep(np.broadcast_to(-np.log(cells), log_p.shape), log_pace, joins)
    return posterior, total - by_chance


def _sweep(log_p: Floats, log_pace: Floats, joins: float, reach: Floats | None = None) -> float:
    """The log weight of all ways through. That of reaching each step at each cell is added to `reach`.

    The state is the cell of the last step in the chain. Summing twice weights a gap by its length.
    """
    state = np.full(log_p.shape[1], -np.inf)
    state[0] = 0.0
    for step, row in enumerate(log_p):
        arrival = np.logaddexp.accumulate(np.logaddexp.accumulate(state) + log_pace)
        if reach is not None:
            reach[step] += arrival
        state = np.logaddexp(state + np.log(STRAY), arrival + row + joins)
    return float(np.logaddexp.reduce(np.logaddexp.accumulate(state) + log_pace))
