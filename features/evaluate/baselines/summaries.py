"""The summaries that Yao et al. compare theirs with. Each plays its parts at normal speed."""

from collections.abc import Iterable

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.activity import Activity
from textlapse.extract.embeddings import Embeddings
from textlapse.job import Job
from textlapse.pace import Target
from textlapse.pace.skim import PIECE_S, piece_edges_s
from textlapse.pace.skim.knapsack import knapsack
from textlapse.score.highlight.clips import SEGMENT_S, percentiles

_UNIT_S = 0.1


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The summary that the job's style names: UNI, IMP or INT."""
    if job.style == "IMP":
        return by_importance(job.embeddings, relevance.score, target.length_s)
    if job.style == "INT":
        return by_interest(job.embeddings, job.activity, target.length_s)
    return uniform(job.duration_s, target.length_s)


def uniform(duration_s: float, length_s: float) -> tuple[Segment, ...]:
    """UNI: evenly spaced parts."""
    count = max(round(length_s / SEGMENT_S), 1)
    starts_s = (np.arange(count) + 0.5) * duration_s / count - length_s / count / 2
    return tuple(Segment(start_s, start_s + length_s / count, 1.0) for start_s in starts_s.tolist())


def by_importance(embeddings: Embeddings, score: Floats, length_s: float) -> tuple[Segment, ...]:
    """IMP (Potapov et al., 2014): kernel temporal segments in order of their samples' mean `score`."""
    edges_s = piece_edges_s(embeddings)
    return _filled(edges_s, np.argsort(-_means(embeddings.time_s, score, edges_s), kind="stable"), length_s)


def by_interest(embeddings: Embeddings, activity: Activity, length_s: float) -> tuple[Segment, ...]:
    """INT (Gygli et al., 2014): cuts where motion is least, and a knapsack over the parts' interest.

    Interest is the mean rank of picture quality (contrast and sharpness), motion, and motion in the middle.
    """
    time_s, measures = embeddings.time_s, activity.measures
    cuts_s = [0.0]
    while embeddings.duration_s - cuts_s[-1] > PIECE_S[1]:
        first, end = np.searchsorted(time_s, cuts_s[-1] + np.array(PIECE_S))
        calmest = first + np.argmin(measures["change"][first:end])
        cuts_s.append(float(time_s[calmest]))
    edges_s = np.array([*cuts_s, embeddings.duration_s])
    cues = [percentiles(measures[name]) for name in ("contrast", "sharpness", "change", "centre_change")]
    interest, span_s = _means(time_s, np.mean(cues, axis=0), edges_s), np.diff(edges_s)
    weights = np.ceil(span_s / _UNIT_S).astype(int)
    chosen = knapsack(weights.tolist(), (interest * span_s).tolist(), int(length_s / _UNIT_S))
    return _filled(edges_s, dict.fromkeys([*chosen, *np.argsort(-interest).tolist()]), length_s)


def _means(time_s: Floats, values: Floats, edges_s: Floats) -> Floats:
    return np.asarray(np.histogram(time_s, edges_s, weights=values)[0] / np.histogram(time_s, edges_s)[0])


def _filled(edges_s: Floats, order: Iterable[int], length_s: float) -> tuple[Segment, ...]:
    """Pieces taken in `order` until the length is reached, the last cut short."""
    parts = []
    for piece in order:
        if length_s > 1e-6:
            start_s = float(edges_s[piece])
            parts.append(Segment(start_s, min(float(edges_s[piece + 1]), start_s + length_s), 1.0))
            length_s -= parts[-1].end - start_s
    return tuple(sorted(parts, key=lambda part: part.start))
