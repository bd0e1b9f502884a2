"""A reel of the best parts, in order and at normal speed (the skimming of Yao et al., 2016).

Kernel temporal segmentation splits the recording into pieces that each look alike. A text's steps reserve
their share first, a knapsack chooses among the other pieces, and trimming makes the length exact.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.core.spans import Span, runs, total_s
from textlapse.extract.embeddings import Embeddings
from textlapse.job import Job
from textlapse.pace.skim.cuts import Unbroken, trimmed
from textlapse.pace.skim.knapsack import knapsack
from textlapse.pace.skim.kts import change_points
from textlapse.pace.skim.pauses import between_words
from textlapse.pace.skim.steps import SHORTEST_S, reserve
from textlapse.pace.target import Target
from textlapse.pace.traits import Traits

TRAITS = Traits(cuts=True)
PIECE_S = (3.0, 10.0)
WORTHLESS_BELOW = 0.05
"""A piece with this share of the best one's score is no use even for filling a gap in the knapsack."""
NEW_SHOT_ABOVE = 0.15
"""The cosine distance between successive samples that suggests a cut in the source."""
# The knapsack counts tenths of a second, or for a long output this many coarser units.
_UNIT_S, _MOST_UNITS = 0.1, 20_000
_GOLDEN = (5**0.5 - 1) / 2


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The style's entry point: `pace` with the job's embeddings and speech."""
    lines = [(line.start, line.end) for line in job.transcript.lines]
    return pace(relevance, job.embeddings, target.length_s, job.transcript.unbroken, lines)


def pace(
    relevance: Relevance,
    embeddings: Embeddings,
    length_s: float,
    unbroken: Sequence[Span] = (),
    lines: Sequence[Span] | None = None,
) -> tuple[Segment, ...]:
    """`unbroken` lists stretches, such as spoken words, that are cut only if the length demands it.

    Of `lines`, which are by default the same, the one said at each step is kept whole.
    """
    reserved, step_lines = reserve(relevance, length_s, sorted(unbroken) if lines is None else lines)
    keep_whole = Unbroken([*unbroken, *step_lines])
    widened = [(keep_whole.previous(start_s), keep_whole.next(end_s)) for start_s, end_s in reserved]
    reserved = widened if total_s(widened) <= length_s else reserved
    pieces = _Pieces.of(relevance, embeddings, reserved, step_lines, keep_whole)
    chosen = _choose(pieces, length_s)
    first, last = _parts(chosen)
    parts = trimmed(
        np.column_stack([pieces.start_s[first], pieces.sure_end_s[last]]),
        np.column_stack([pieces.core_s[first, 0], pieces.core_s[last, 1]]),
        np.column_stack([pieces.value[first], pieces.value[last]]),
        length_s,
        relevance.duration_s,
        keep_whole,
    )
    middles_s = [(start_s + end_s) / 2 for start_s, end_s in step_lines]
    parts = between_words(parts, keep_whole.spans, relevance.duration_s, SHORTEST_S, middles_s)
    return tuple(Segment(start_s, end_s, 1.0) for start_s, end_s in parts)


def piece_edges_s(embeddings: Embeddings) -> Floats:
    """Where the pieces meet. Each starts on a sample, which surely belongs to it and is often a keyframe."""
    edges_s = np.concatenate([[0.0], embeddings.time_s[1:], [embeddings.duration_s]])
    return edges_s[[0, *change_points(embeddings.vectors, edges_s, *PIECE_S)[1:]]]


@dataclass(frozen=True)
class _Pieces:
    """The knapsack's items, with an entry for each piece in every array."""

    start_s: Floats
    end_s: Floats
    sure_end_s: Floats
    """Where a part that ends with this piece stops. Past it, the source may have cut to another shot."""
    core_s: Floats
    """The start and end of what trimming must leave."""
    value: Floats
    """The knapsack's value for each second: the mean score, and 1 more if the piece is reserved."""
    reserved: np.ndarray

    @classmethod
    def of(
        cls,
        relevance: Relevance,
        embeddings: Embeddings,
        reserved: Sequence[Span],
        step_lines: Sequence[Span],
        unbroken: Unbroken,
    ) -> "_Pieces":
        time_s, vectors = embeddings.time_s, embeddings.vectors
        cuts_s = [0.0]
        for cut_s in map(unbroken.nearest, piece_edges_s(embeddings).tolist()):
            if cuts_s[-1] + SHORTEST_S <= cut_s <= relevance.duration_s - SHORTEST_S:
                cuts_s.append(cut_s)
        edges_s = np.unique(np.clip([*cuts_s, *np.ravel(reserved), np.inf], 0, relevance.duration_s))
        start_s, end_s = edges_s[:-1], edges_s[1:]

        after = np.clip(np.searchsorted(time_s, end_s - 1e-6), 0, len(time_s) - 1)
        before = np.maximum(after - 1, 0)
        new_shot = 1 - np.einsum("nd,nd->n", vectors[before], vectors[after]) > NEW_SHOT_ABOVE
        # In speech there is no stopping early.
        early_s = np.array([unbroken.next(at_s) for at_s in np.maximum(time_s[before], start_s + SHORTEST_S)])
        sure_end_s = np.where(new_shot & (end_s <= time_s[-1]), np.minimum(early_s, end_s), end_s)

        probes_s = np.linspace(start_s, sure_end_s, 12, axis=1)[:, 1:-1]
        score = np.interp(probes_s, relevance.time_s, relevance.score)
        best_s = probes_s[np.arange(len(score)), score.argmax(axis=1)]
        core_start_s = np.maximum(np.minimum(best_s - SHORTEST_S / 2, sure_end_s - SHORTEST_S), start_s)
        core_s = np.column_stack([core_start_s, np.minimum(core_start_s + SHORTEST_S, sure_end_s)])

        is_reserved = np.zeros(len(start_s), bool)
        for low_s, high_s in reserved:
            is_reserved |= (start_s >= low_s) & (end_s <= high_s)
        sure_end_s[is_reserved] = end_s[is_reserved]
        for low_s, high_s in step_lines:
            own = (start_s < high_s) & (end_s > low_s)
            core_s[own, 0] = np.minimum(core_s[own, 0], np.maximum(start_s[own], low_s))
            core_s[own, 1] = np.maximum(core_s[own, 1], np.minimum(end_s[own], high_s))
        # Ties are broken in an order that spreads the choice evenly over the recording.
        spread = 1e-6 * (np.arange(1, len(start_s) + 1) * _GOLDEN % 1)
        value = score.mean(axis=1) - relevance.score.min() + spread + is_reserved
        return cls(start_s, end_s, sure_end_s, core_s, value, is_reserved)


def _choose(pieces: _Pieces, length_s: float) -> np.ndarray:
    """Pieces that last `length_s` or a little more, unless that could be trimmed only into flashes."""
    span_s = pieces.end_s - pieces.start_s
    # The very best piece is in, even if others would pack more neatly or it must be trimmed to fit.
    packed = pieces.reserved.copy()
    packed[pieces.value.argmax()] = True
    room_s = max(length_s - span_s[packed].sum(), 0)
    unit_s = max(_UNIT_S, room_s / _MOST_UNITS)
    best = pieces.value[~pieces.reserved].max(initial=0)
    useful = ~packed & (pieces.value > max(WORTHLESS_BELOW * best, 1e-5))
    # Value counts for each second, since a plain sum would favour many short pieces.
    weights = np.maximum(np.ceil(span_s / unit_s - 1e-6), 1).astype(int)
    packed[knapsack(weights.tolist(), (pieces.value * span_s * useful).tolist(), int(room_s / unit_s))] = True

    spare = np.flatnonzero(~packed)
    spare = spare[np.argsort(-pieces.value[spare], kind="stable")]

    def with_spares(count: int) -> np.ndarray:
        chosen = packed.copy()
        chosen[spare[:count]] = True
        return chosen

    def parts_s(count: int, start_s: Floats, end_s: Floats) -> float:
        first, last = _parts(with_spares(count))
        return float(np.sum(end_s[last] - start_s[first]))

    count = bisect_left(
        range(len(spare)), length_s - 1e-6, key=lambda n: parts_s(n, pieces.start_s, pieces.sure_end_s)
    )
    if count and with_spares(count - 1).any() and parts_s(count, *pieces.core_s.T) > length_s:
        count -= 1
    return with_spares(count)


def _parts(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last piece of each part: pieces that touch play as one."""
    first, stop = runs(chosen).T
    return first, stop - 1
