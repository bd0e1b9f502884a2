"""Following a text: how much of the output comes from the spans that the text describes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from features.evaluate import methods
from features.evaluate.measures import following
from features.evaluate.statistics import Means, Measure
from features.evaluate.stored import StoredJob
from features.evaluate.suites import Row, Run
from features.settings import Settings
from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.core.spans import Span
from textlapse.pace import Target
from textlapse.text import parse_steps

TITLE = "Following a text"
BASELINE = "uniform"
NOTES = """\
The ceiling is the best that the length and the top speed allow. Gap closed runs from uniform (0) to the
ceiling (100). Steps watchable comes from a second plan, at 10x with default options. Absent named is the
share of sentences about nothing in the video that were reported as not found; present named is the share
of the others that were too."""
PUBLISHED = """\
Published by Ramos, Marcolino and Nascimento in "Text-driven Video Acceleration", as F1 % / speed-up / OP %:

| Data | SAS | SASv2 | BoT | VDAN-S | VDAN-M | VDAN-T | FFNet (supervised) |
|---|---|---|---|---|---|---|---|
| YouCook2, 12x | 14.44 / 11.64 / 25.01 | 16.20 / 10.32 / 19.06 | 14.05 / 12.14 / 24.61 \
| 14.36 / 12.24 / 25.03 | 17.86 / 11.68 / 30.07 | 17.49 / 11.75 / 29.63 | 18.86 / 11.90 / 31.72 |
| COIN, 16x | 13.20 / 16.10 / 22.82 | 13.90 / 14.09 / 19.78 | 13.01 / 16.07 / 23.02 \
| 13.40 / 16.67 / 23.24 | 17.18 / 14.99 / 27.98 | 14.73 / 16.22 / 25.64 | 17.66 / 16.45 / 29.74 |

VDAN-M's F1 closes about 42% of the gap on YouCook2. These figures cover the whole YouCook2 validation and
COIN test splits, with ResNet-50, R(2+1)D-34 and Space-Time Transformer backbones and a length that is only
a soft target. The rows above cover the videos at hand, use CLIP ViT-B/32 unless the method says otherwise,
and meet the length exactly. F1 depends on how much of a video is labelled, so only gap closed compares
across data sets. The mixed, similar and loose programmes are joined from MSR-VTT clips, which makes them
easier than one unbroken take; the paper uses neither them nor Charades-STA."""

_WATCHING_SPEED = 10
_HELD_OUT = {"youcook2": ["val"]}

Speed = Annotated[float, Field(ge=1)]


def _overall_performance(means: Means) -> Floats:
    each = np.vectorize(following.overall_performance)
    return np.asarray(each(means["f1"], means["output_speed"], means["target_speed"]))


MEASURES = [
    Measure(
        "gap_closed",
        "Gap closed %",
        lambda m: following.share_of_gap(m["on_topic"], m["uniform"], m["ceiling"]),
    ),
    Measure("on_topic", "On-topic %"),
    Measure("steps_slowed", "Steps slowed %", lambda means: means["slowed"] / means["spans"]),
    Measure("steps_watchable", "Steps watchable %", lambda means: means["watchable"] / means["spans"]),
    Measure("f1", "F1 %"),
    Measure("output_speed", "Speed-up", scale=1, digits=2),
    Measure("overall_performance", "OP %", _overall_performance),
    Measure("absent_named", "Absent named %"),
    Measure("present_named", "Present named %"),
]


class Options(Settings, frozen=True):
    methods: list[str]
    max_speed: Speed
    speeds: dict[str, Speed]
    """By the layout of a data set, or `programmes`. One that has no speed is left out."""


@dataclass(frozen=True)
class Case:
    name: str
    benchmark: str
    speed: float
    videos: tuple[str, ...]
    sentences: tuple[str, ...]
    spans: tuple[Span, ...] = ()
    described: tuple[int, ...] = ()
    """For a programme, in place of spans: the video that each sentence describes, or -1."""

    def job(self, run: Run) -> StoredJob:
        """What a method is given. The text takes the road that a user's would."""
        return run.job(self.videos, steps=parse_steps("\n".join(self.sentences)))

    def labelled(self, job: StoredJob) -> Sequence[Span]:
        """The spans that the text describes."""
        edges_s = np.cumsum([0.0, *job.durations_s])
        return self.spans or [(edges_s[n], edges_s[n + 1]) for n in self.described if n >= 0]


def cases(run: Run, options: Options) -> Iterator[Case]:
    """A case for each held-out text."""
    return labelled_cases(run, options.speeds)


def labelled_cases(run: Run, speeds: Mapping[str, float]) -> Iterator[Case]:
    """The held-out programmes and labelled videos of the layouts that have a speed."""
    videos = run.store.videos()
    if "programmes" in speeds:
        usable = set(videos.video)
        for row in run.store.table("programmes").to_dict("records"):
            if usable.issuperset(row["videos"]):
                joined = tuple(row["videos"]), tuple(row["sentences"])
                described = tuple(row["clips"].tolist())
                yield Case(row["programme"], row["kind"], speeds["programmes"], *joined, described=described)
    for row in videos[videos.layout.isin(list(speeds))].to_dict("records"):
        if row["split"] in _HELD_OUT.get(row["layout"], ["test", "all"]):
            spans = run.store.rows("spans", row["video"]).sort_values(["start_s", "end_s"], kind="stable")
            yield from _labelled(row["video"], row["dataset"], speeds[row["layout"]], spans)


def _labelled(video: str, dataset: str, speed: float, spans: pd.DataFrame) -> Iterator[Case]:
    """One case for the video's sentences, in time order, and one for each of its concepts."""

    def times(rows: pd.DataFrame) -> tuple[Span, ...]:
        return tuple(zip(rows.start_s.tolist(), rows.end_s.tolist(), strict=True))

    if len(steps := spans.dropna(subset="sentence")):
        yield Case(video, dataset, speed, (video,), tuple(steps.sentence), times(steps))
    for concept, rows in spans.groupby("concept"):
        yield Case(
            f"{video}: {concept}", f"{dataset} concepts", speed, (video,), (str(concept),), times(rows)
        )


def measure(case: Case, run: Run, options: Options) -> list[Row]:
    """A row for each method that suits the case, and one for the ceiling."""
    given = case.job(run)
    duration_s, spans = given.duration_s, case.labelled(given)
    target = Target.resolve(duration_s, speed=case.speed, max_speed=options.max_speed)
    watching = Target.resolve(duration_s, speed=_WATCHING_SPEED)

    rows: dict[str, dict[str, float]] = {}
    for name in dict.fromkeys([BASELINE, *options.methods]):
        if job := methods.with_method(given, name):
            result = following.measure(methods.plan(job, target), spans, duration_s, target.max_speed)
            watched = following.measure(methods.plan(job, watching), spans, duration_s)
            rows[name] = vars(result) | {"watchable": watched.watchable} | _named(case, methods.score(job))
    rows["ceiling"] = ceiling_row(rows[BASELINE])
    shared: Row = {"benchmark": case.benchmark, "video": case.name, "target_speed": case.speed}
    return [{**shared, "method": name, **row} for name, row in rows.items()]


def ceiling_row(uniform: dict[str, float]) -> dict[str, float]:
    """The best result possible, from the row of an even pace over the same video."""
    best, speed = uniform["ceiling"], uniform["output_speed"]
    same = {column: uniform[column] for column in ("uniform", "ceiling", "output_speed")}
    return same | {"on_topic": best, "f1": 2 * best / (1 + uniform["uniform"] * speed)}


def _named(case: Case, relevance: Relevance) -> dict[str, float]:
    """The shares of the absent and of the present sentences that the method says it did not find."""
    absent = np.array(case.described) < 0
    named = np.ones(len(absent), bool)
    if absent.any() and len(relevance.steps) == len(absent):
        named[[visit.step for visit in relevance.visits]] = False
        return {"absent_named": named[absent].mean(), "present_named": named[~absent].mean()}
    return {"absent_named": np.nan, "present_named": np.nan}
