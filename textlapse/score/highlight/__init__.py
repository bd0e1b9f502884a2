"""The scorer that needs no text: a trained ranker orders the moments, and dead stretches come last."""

from dataclasses import dataclass

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance, Visit
from textlapse.core.spans import sample_edges_s
from textlapse.errors import InputError
from textlapse.extract.activity import Activity
from textlapse.extract.embeddings import Embeddings
from textlapse.job import Job
from textlapse.score.highlight import streams
from textlapse.score.highlight.clips import Clips, percentiles
from textlapse.score.highlight.dead import dead_scores
from textlapse.score.highlight.ranker import KIND, Ranker
from textlapse.score.peaks import peaks, run_around
from textlapse.score.traits import ScorerTraits
from textlapse.storage import weights

TRAITS = ScorerTraits(takes_text=False, takes_weights=True)
LEAST_LIVE = 0.1
HIGHLIGHT_FROM = 0.7
"""The score of a highlight: about the best third of what is not dead."""
REACH_S = 5.0
"""How far a highlight may extend on each side of its best moment."""


def check(job: Job) -> None:
    """Refuse weights that this version cannot use."""
    _ranker(job)


def score(job: Job) -> Relevance:
    """The ranker's score for each sample, with a visit around each highlight."""
    footage = RankerInput.of(job.embeddings, job.activity, job.device)
    return highlights(footage.clips.time_s, footage.score(_ranker(job)), job.duration_s)


@dataclass(frozen=True)
class RankerInput:
    """A recording as the ranker reads it, and which of its samples are dead."""

    clips: Clips
    dead_score: Floats
    """NaN where the sample is live."""

    @classmethod
    def of(cls, embeddings: Embeddings, activity: Activity, device: str = "auto") -> "RankerInput":
        """From the features of a recording."""
        clips = streams.clips(embeddings, activity, device)
        return cls(clips, dead_scores(embeddings.time_s, activity))

    @property
    def live(self) -> np.ndarray:
        """A mask of the samples that are not dead."""
        return np.isnan(self.dead_score)

    def score(self, ranker: Ranker) -> Floats:
        """From 0 to 1. The ranker sees only live samples, so that dead ones skew none of its means."""
        score = self.dead_score.copy()
        if self.live.any():
            ranks = percentiles(ranker.score(self.clips.take(self.live)))
            score[self.live] = LEAST_LIVE + (1 - LEAST_LIVE) * ranks / ranks.max()
        return score


def highlights(time_s: Floats, score: Floats, duration_s: float) -> Relevance:
    """The score, with a visit around each of its peaks."""
    edges_s = sample_edges_s(time_s, duration_s).tolist()
    high, found = score >= HIGHLIGHT_FROM, []

    def suppressed(peak: int) -> slice:
        return slice(*np.searchsorted(time_s, [time_s[peak] - 2 * REACH_S, time_s[peak] + 2 * REACH_S]))

    for peak in peaks(score, high, suppressed):
        best_s = float(time_s[peak])
        run = run_around(high & (best_s - REACH_S < time_s) & (time_s < best_s + REACH_S), peak)
        found.append((edges_s[run.start], edges_s[run.stop], best_s, float(score[peak])))
    visits = tuple(Visit(number, *visit) for number, visit in enumerate(sorted(found)))
    return Relevance(duration_s, time_s, score, visits=visits)


def _ranker(job: Job) -> Ranker:
    ranker = Ranker.load(job.weights or weights.shipped(KIND))
    if not ranker.widths.items() <= streams.WIDTHS.items():
        raise InputError(
            f"{job.weights} was trained on other features than textlapse extracts. "
            "Give a ranker that was trained on videos, or leave out --weights."
        )
    return ranker
