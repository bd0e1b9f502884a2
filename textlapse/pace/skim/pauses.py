"""Moving a skim's cuts out of spoken words without changing its length.

In running speech there is no slack at any one cut, so all the cuts move together: what one part gains,
others give up. Dynamic programming over the total change finds the least movement that does it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from textlapse.core.arrays import Floats
from textlapse.core.spans import Span

STEP_S = 0.01
"""Cuts move by multiples of this, which is half of the finest time that Whisper gives."""
_MAX_STEPS = 150
# Few parts have few ways to make up for each other, so their cuts may move by half their length, up to this.
_FEW_PARTS, _MAX_STEPS_IF_FEW = 8, 500
# Costs are in steps moved. A cut that misses a word's edge by under half a step is barely a fault.
_WORD_EDGE_COST, _AVOIDED_COST, _IN_WORD_COST = 100, 2_000, 10_000


def between_words(
    parts: Sequence[Span],
    words: Sequence[Span],
    duration_s: float,
    shortest_s: float,
    fixed_s: ArrayLike = (),
    avoided: Sequence[Span] = (),
) -> list[Span]:
    """The parts, with as few cuts inside `words` as can be. Both are in order and without overlap.

    No cut moves from, or past, one of the times `fixed_s`. A part grows into what is `avoided` only if that
    is the one way to keep a word whole.
    """
    cuts_s = np.ravel(parts)
    if not words or not (_depth_s(cuts_s, words) > 1e-5).any():
        return list(parts)
    reach = _MAX_STEPS_IF_FEW if len(parts) <= _FEW_PARTS else _MAX_STEPS
    moves = np.arange(-reach, reach + 1)
    places_s = cuts_s[:, None] + moves * STEP_S
    depth_s = _depth_s(places_s, words)
    # A cut that cannot leave its word stays where it is, which may be where the user put it.
    inside = _IN_WORD_COST + 2 * _AVOIDED_COST * (moves != 0)
    cost = np.abs(moves) + np.select(
        [depth_s > STEP_S / 2 + 1e-5, depth_s > 1e-5], [inside, _WORD_EDGE_COST], 0.0
    )
    middles_s = (cuts_s[1:-1:2] + cuts_s[2::2]) / 2
    lows_s, highs_s = np.append(0, middles_s + 1e-4), np.append(middles_s - 1e-4, duration_s)
    forbidden = (places_s < lows_s.repeat(2)[:, None]) | (places_s > highs_s.repeat(2)[:, None])
    forbidden |= np.abs(moves) > np.maximum(np.diff(parts).repeat(2, axis=0) / STEP_S / 2, _MAX_STEPS)
    for at_s in np.ravel(fixed_s):
        forbidden |= np.sign(places_s - at_s) != np.sign(cuts_s - at_s)[:, None]
    before_s, after_s = np.minimum(places_s, cuts_s[:, None]), np.maximum(places_s, cuts_s[:, None])
    grows = moves * np.resize([-1, 1], (len(cuts_s), 1)) > 0
    for start_s, end_s in avoided:
        cost += _AVOIDED_COST * (grows & (before_s < end_s) & (after_s > start_s))
    cost[forbidden & (moves != 0)] = np.inf

    # total[n] is the least cost at which the parts so far grow by moves[n] in all.
    total, backpointers = np.where(moves == 0, 0, np.inf), []
    for (start_s, end_s), starts, ends in zip(parts, cost[::2], cost[1::2], strict=True):
        by_growth, end_moves = _min_plus(starts[::-1], ends)
        by_growth[min(shortest_s - (end_s - start_s), 0) > moves * STEP_S] = np.inf
        total, growths = _min_plus(total, by_growth)
        backpointers.append((growths, end_moves))

    moved, left = [], 0
    for (start_s, end_s), (growths, end_moves) in zip(parts[::-1], backpointers[::-1], strict=True):
        growth = int(growths[left + reach])
        move = int(end_moves[growth + reach])
        moved.append((_moved(start_s, move - growth), _moved(end_s, move)))
        left -= growth
    return moved[::-1]


def _moved(time_s: float, steps: int) -> float:
    return round(time_s + steps * STEP_S, 6) if steps else time_s


def _depth_s(time_s: Floats, words: Sequence[Span]) -> Floats:
    """How far inside a word each time lies: negative between words."""
    start_s, end_s = np.array(words).T
    word = np.maximum(np.searchsorted(start_s, time_s) - 1, 0)
    return np.asarray(np.minimum(time_s - start_s[word], end_s[word] - time_s))


def _min_plus(first: Floats, second: Floats) -> tuple[Floats, np.ndarray]:
    """Min-plus convolution: the least cost of each sum of two moves, and the second move that gives it."""
    reach = len(first) // 2
    moves = np.arange(-reach, reach + 1)
    rest = moves[:, None] - moves
    costs = np.pad(first, reach, constant_values=np.inf)[rest + 2 * reach] + second
    return costs.min(axis=1), moves[costs.argmin(axis=1)]
