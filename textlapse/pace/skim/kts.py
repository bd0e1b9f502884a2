"""Kernel temporal segmentation (Potapov et al., 2014): cutting a video into runs that each look alike."""

import numpy as np

from textlapse.core.arrays import Floats

BLOCK = 400
"""The method is cubic in the number of samples, so it takes them this many at a time."""
_FRAMES_PER_SAMPLE = 30
"""The penalty on change points is defined on a video's frames, of which the samples are a subset."""
# Far above any scatter, but finite: where the samples' spacing leaves no way to keep to the bounds on
# length, the fewest runs break them.
_OUT_OF_BOUNDS = 1e4


def change_points(vectors: Floats, edges_s: Floats, shortest_s: float, longest_s: float) -> list[int]:
    """The first sample of each run, and then the number of samples.

    Sample i is the unit vector `vectors[i]`, and lasts from `edges_s[i]` to `edges_s[i + 1]`.
    """
    points = [0]
    while (start := points[-1]) < len(vectors):
        end = min(start + BLOCK, len(vectors))
        found = _of_block(vectors[start:end], edges_s[start : end + 1], shortest_s, longest_s)
        # A block's end is no change in the picture, so its last runs are cut again with the next block.
        keep = len(found) if end == len(vectors) else max(len(found) - 2, 1)
        points += [start + point for point in found[:keep]]
    return points


def _of_block(vectors: Floats, edges_s: Floats, shortest_s: float, longest_s: float) -> list[int]:
    """Where each run ends."""
    count = len(vectors)
    ends = np.arange(1, count + 1)
    widest = int(np.max(ends - np.searchsorted(edges_s, edges_s[1:] - longest_s), initial=1))
    # Row b - 1 lists the starts that a run ending at b may have.
    starts = np.maximum(ends[:, None] - np.arange(1, widest + 1), 0)
    length_s = edges_s[1:, None] - edges_s[starts]
    cost = _scatter(vectors, starts, ends[:, None])
    cost += _OUT_OF_BOUNDS * ((length_s < shortest_s - 1e-6) | (length_s > longest_s + 1e-6))

    least = np.concatenate([[0.0], np.full(count, np.inf)])
    totals, last_starts = [], []
    for _ in range(min(count, int((edges_s[-1] - edges_s[0]) / shortest_s) + -(-count // widest))):
        options = least[starts] + cost
        pick = ends - 1, options.argmin(axis=1)
        least = np.concatenate([[np.inf], options[pick]])
        totals.append(least[-1])
        last_starts.append(starts[pick])

    changes = np.arange(len(totals))
    frames = _FRAMES_PER_SAMPLE * count
    penalty = changes / (2 * frames) * (np.log(frames / np.maximum(changes, 1)) + 1)
    points = [count]
    for last_start in last_starts[int(np.argmin(np.array(totals) / count + penalty)) : 0 : -1]:
        points.append(int(last_start[points[-1] - 1]))
    return points[::-1]


def _scatter(vectors: Floats, starts: np.ndarray, ends: np.ndarray) -> Floats:
    """The summed squared distance of each run's vectors from their mean."""
    gram = (vectors @ vectors.T).astype(float)
    diagonal = np.concatenate([[0.0], np.cumsum(np.diag(gram))])
    area = np.pad(gram.cumsum(axis=0).cumsum(axis=1), (1, 0))
    inside = area[ends, ends] - 2 * area[starts, ends] + area[starts, starts]
    return np.asarray(diagonal[ends] - diagonal[starts] - inside / (ends - starts))
