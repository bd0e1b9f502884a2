"""The 0/1 knapsack, solved exactly."""

from collections.abc import Sequence

import numpy as np


def knapsack(weights: Sequence[int], values: Sequence[float], capacity: int) -> list[int]:
    """The items of the greatest total value that weigh at most `capacity`. Weights are 1 or more.

    It takes one bit of memory for each item and unit of capacity.
    """
    best = np.zeros(capacity + 1)
    taken = {}
    for item, (weight, value) in enumerate(zip(weights, values, strict=True)):
        if weight <= capacity and value > 0:
            with_item = best[:-weight] + value
            taken[item] = np.packbits(with_item > best[weight:], bitorder="little")
            np.maximum(best[weight:], with_item, out=best[weight:])
    chosen = []
    for item, bits in reversed(taken.items()):
        left = capacity - weights[item]
        if left >= 0 and bits[left // 8] >> left % 8 & 1:
            chosen.append(item)
            capacity = left
    return chosen[::-1]
