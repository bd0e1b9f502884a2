"""How well each ranker orders the moments of videos that it has not seen."""

from collections.abc import Iterator

import numpy as np

from features.evaluate.measures import ranking
from features.evaluate.statistics import Means, Measure
from features.evaluate.suites import Row, Run
from features.settings import Settings
from features.train.highlight.examples import given_ratings, ratings
from features.train.highlight.scored import Scored, scored_videos
from textlapse.core.arrays import Floats
from textlapse.score.highlight.clips import segment_means

TITLE = "Ranking highlights"
BASELINE = "chance"
NOTES = """\
`highlight` is the command's scorer and `deep` the network of Yao et al. mAP is the mean over categories
of the mean over videos. mAP and NDCG rank a publisher's clips, or else segments of 5 s, of which the
best-rated 15% are the highlights. Kendall's tau is against each rater in turn, at three moments a second.
A data set with no split of its own is scored by cross-validation."""
PUBLISHED = """\
On YouTube Highlights, UMT reaches an mAP of 74.9 with sound and UniVTG 78.6 with other features and
pretraining. On all 50 videos of TVSum the raters agree with each other at a tau of 0.177. Yao et al.
report an mAP of 35.7 on first-person videos of their own, which are not public."""

_AP = "ap of "
_MOMENTS_PER_S = 3


def _over_categories(means: Means) -> Floats:
    each = np.array([mean for name, mean in means.items() if name.startswith(_AP)])
    return np.asarray(np.nansum(each, axis=0) / np.isfinite(each).sum(axis=0))


MEASURES = [
    Measure("map", "mAP %", _over_categories),
    Measure("ndcg_1", "NDCG@1 %"),
    Measure("ndcg_5", "NDCG@5 %"),
    Measure("tau", "Kendall tau", scale=1, digits=3),
]


class Options(Settings, frozen=True):
    pass


def cases(run: Run, options: Options) -> Iterator[Scored]:
    """The videos that the highlights stage scored without training on them."""
    return scored_videos(run.store)


def measure(case: Scored, run: Run, options: Options) -> list[Row]:
    """A row for each ranker."""
    if case.has_pictures:
        time_s = np.arange(0.5, run.store.embeddings(case.name).duration_s * _MOMENTS_PER_S) / _MOMENTS_PER_S
        raters = ratings(run.store, case.name, time_s)
    else:
        time_s, rating = given_ratings(run.store, case.name)
        raters = rating[None]

    def ranked(values: Floats) -> Floats:
        return segment_means(time_s, values) if case.has_pictures else values

    rating, rows = ranked(raters.mean(axis=0)), []
    for method, own in case.scores.items():
        score = np.interp(time_s, case.time_s, own)
        row: Row = {"benchmark": case.dataset, "method": method, "video": case.name}
        row[_AP + case.category] = ranking.average_precision(ranked(score), rating)
        row |= {f"ndcg_{depth}": ranking.ndcg(ranked(score), rating, depth) for depth in (1, 5)}
        row["tau"] = ranking.kendall_tau(score, list(raters)) if case.has_pictures else np.nan
        rows.append(row)
    return rows
