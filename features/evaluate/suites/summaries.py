"""How much of what raters found important each kind of summary keeps, with no text."""

from collections.abc import Iterator

import numpy as np

from features.evaluate.baselines import summaries
from features.evaluate.measures.ranking import importance_kept
from features.evaluate.statistics import Measure
from features.evaluate.suites import Row, Run
from features.evaluate.suites.following import Speed
from features.settings import Settings
from features.train.highlight.examples import activity, ratings
from features.train.highlight.scored import Scored, scored_videos
from textlapse.core.plan import Plan
from textlapse.pace import Target, fastforward, skim, timelapse
from textlapse.score.highlight import highlights

TITLE = "Summaries with no text"
BASELINE = "UNI"
NOTES = """\
Importance is the mean rating of what is on screen. The gap runs from the whole video's mean rating to
that of its best-rated moments of the same length. UNI takes evenly spaced parts, IMP the importance SVM's
best segments, and INT those of most motion and best picture. The three styles use the `highlight` scores
of a ranker that has not seen the video; timelapse and fastforward keep everything, so they cannot close
the gap."""
PUBLISHED = "Yao et al. compare these summaries by viewers' preference, and publish no figure of this kind."
MEASURES = [
    Measure("gap", "Gap closed %", lambda m: (m["importance"] - m["whole"]) / (m["ceiling"] - m["whole"])),
    Measure("importance", "Importance", scale=1, digits=2),
]

_CELLS_PER_S = 3
# Slow motion would only lengthen what is chosen, and the choice is what is measured.
_FPS = 30.0


class Options(Settings, frozen=True):
    speed: Speed


def cases(run: Run, options: Options) -> Iterator[Scored]:
    return (video for video in scored_videos(run.store) if video.has_pictures)


def measure(case: Scored, run: Run, options: Options) -> list[Row]:
    embeddings = run.store.embeddings(case.name)
    duration_s = embeddings.duration_s
    target = Target.resolve(duration_s, speed=options.speed)
    relevance = highlights(case.time_s, case.scores["highlight"], duration_s)

    methods = {"UNI": summaries.uniform(duration_s, target.length_s)}
    if (typical := case.scores.get("importance SVM, appearance")) is not None:
        methods["IMP"] = summaries.by_importance(embeddings, typical, target.length_s)
    methods |= {
        "INT": summaries.by_interest(embeddings, activity(run.store, case.name), target.length_s),
        "skim": skim.pace(relevance, embeddings, target.length_s),
        "timelapse": timelapse.pace(relevance, target, _FPS),
        "fastforward": fastforward.pace(relevance, target),
    }

    edges_s = np.linspace(0, duration_s, max(round(duration_s * _CELLS_PER_S), 1) + 1)
    rating = ratings(run.store, case.name, (edges_s[1:] + edges_s[:-1]) / 2).mean(axis=0)
    best = np.sort(rating)[-max(round(len(rating) / options.speed), 1) :]
    shared: Row = {
        "benchmark": case.dataset,
        "video": case.name,
        "whole": rating.mean(),
        "ceiling": best.mean(),
    }
    return [
        shared | {"method": name, "importance": importance_kept(Plan((), segments), edges_s, rating)}
        for name, segments in methods.items()
    ]
