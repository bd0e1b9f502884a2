"""A check of the evaluator: floor and ceilings on YouCook2, which need its labels but not its videos."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from features.evaluate.measures import following
from features.evaluate.statistics import Measure
from features.evaluate.suites import Row, Run
from features.evaluate.suites.following import Speed, ceiling_row
from features.settings import Settings
from textlapse.core.plan import Plan, Segment

TITLE = "The evaluator on YouCook2's validation labels"
BASELINE = "uniform"
NOTES = "These rows need no video, so they cover the whole split. The free ceiling has no top speed."
PUBLISHED = """\
Derived from the 430 validation videos with a frame count in the metadata of Ramos et al., at 12x with a top
speed of 25, F1 is 14.06 for uniform, 23.0 for the ceiling and 31.3 for the free ceiling."""
MEASURES = [Measure("f1", "F1 %", digits=2), Measure("on_topic", "On-topic %")]


class Options(Settings, frozen=True):
    speed: Speed
    max_speed: Speed


@dataclass(frozen=True)
class Case:
    name: str
    durations_s: dict[str, float]


def cases(run: Run, options: Options) -> Iterator[Case]:
    """One case for the validation split of each YouCook2 data set."""
    listed = pd.concat([run.store.table("videos"), run.store.table("skipped")]).sort_values("video")
    for dataset, videos in listed.query("layout == 'youcook2' and split == 'val'").groupby("dataset"):
        yield Case(str(dataset), dict(zip(videos.video, videos.duration_s, strict=True)))


def measure(case: Case, run: Run, options: Options) -> list[Row]:
    """The floor and the two ceilings of each video."""
    rows: list[Row] = []
    for video, duration_s in case.durations_s.items():
        spans = run.store.rows("spans", video)[["start_s", "end_s"]].to_numpy().tolist()
        plan = Plan((), (Segment(0.0, duration_s, options.speed),))
        capped, free = (
            vars(following.measure(plan, spans, duration_s, top)) for top in (options.max_speed, math.inf)
        )
        results = {"uniform": capped, "ceiling": ceiling_row(capped), "free ceiling": ceiling_row(free)}
        rows += [
            {"benchmark": case.name, "method": name, "video": video, **row} for name, row in results.items()
        ]
    return rows
