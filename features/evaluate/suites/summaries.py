"""How much of what raters found important each kind of summary keeps, with no text."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from features.evaluate import methods
from features.evaluate.measures.following import share_of_gap
from features.evaluate.measures.ranking import importance_kept
from features.evaluate.statistics import Measure
from features.evaluate.suites import Row, Run
from features.evaluate.suites.following import Speed
from features.settings import Settings
from features.train.highlight.examples import ratings
from features.train.highlight.scored import Scored, scored_videos
from textlapse.pace import Target
from textlapse.score.highlight import highlights
from textlapse.video import Source, probe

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
    Measure("gap", "Gap closed %", lambda m: share_of_gap(m["importance"], m["whole"], m["ceiling"])),
    Measure("importance", "Importance", scale=1, digits=2),
]

_CELLS_PER_S = 3
_RANKERS = {"UNI": "highlight", "IMP": "importance SVM, appearance"} | dict.fromkeys(
    ("INT", "skim", "timelapse", "fastforward"), "highlight"
)


class _At30Fps(Source):
    """Slow motion would only lengthen what is chosen, and the choice is what is measured."""

    fps = Fraction(30)


class Options(Settings, frozen=True):
    speed: Speed


def cases(run: Run, options: Options) -> Iterator[Scored]:
    """The scored videos that have pictures."""
    return (video for video in scored_videos(run.store) if video.has_pictures)


def measure(case: Scored, run: Run, options: Options) -> list[Row]:
    """A row for each kind of summary."""
    job = run.job([case.name], recording=(_At30Fps(**vars(probe(run.store.file(case.name).path))),))
    duration_s = job.duration_s
    target = Target.resolve(duration_s, speed=options.speed)
    # The scores are the highlights stage's, since each comes from a ranker that has not seen the video.
    plans = {
        style: methods.plan(replace(job, style=style), target, highlights(case.time_s, score, duration_s))
        for style, ranker in _RANKERS.items()
        if (score := case.scores.get(ranker)) is not None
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
        shared | {"method": name, "importance": importance_kept(plan, edges_s, rating)}
        for name, plan in plans.items()
    ]
