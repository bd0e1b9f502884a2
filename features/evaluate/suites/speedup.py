"""The agent's own speed-up, before its path is fitted to the exact length."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from features.evaluate import methods
from features.evaluate.statistics import Means, Measure
from features.evaluate.suites import Row, Run, following
from features.settings import Settings
from textlapse.core.arrays import Floats
from textlapse.pace.agent import agent_of, course_of
from textlapse.pace.agent.walk import Episode

TARGETS = range(2, 21)

TITLE = "The agent's own speed-up"
BASELINE = "vdan-t"
NOTES = """\
Each agent walks every video once for each target from 2 to 20. The speed-up is the input's frames over those
kept. The error of the mean is the paper's: a target's error is that of the mean speed-up over the videos, so
misses on opposite sides cancel. In the error by video they do not."""
PUBLISHED = "Ramos et al. report an error of the mean of 0.55 on YouCook2, with VDAN-M."

# Episodes that step together cost little more than one.
_TOGETHER = 25


def _error_of_mean(means: Means) -> Floats:
    return np.asarray(np.mean([np.abs(means[f"at_{target}"] - target) for target in TARGETS], axis=0))


MEASURES = [
    Measure("error", "Error by video", scale=1, digits=2),
    Measure("error_of_mean", "Error of the mean", _error_of_mean, scale=1, digits=2),
    *(Measure(f"at_{target}", f"At {target}x", scale=1, digits=2) for target in (2, 4, 12, 20)),
]


class Options(Settings, frozen=True):
    agents: list[str]
    """Runs of the agent stage."""
    layouts: list[str]
    """Of the data sets to walk, or `programmes`."""


@dataclass(frozen=True)
class Case:
    name: str
    videos: tuple[following.Case, ...]


def cases(run: Run, options: Options) -> Iterator[Case]:
    """The labelled cases, in groups that are walked together."""
    every = following.labelled_cases(run, dict.fromkeys(options.layouts, 1.0))
    for _, numbered in groupby(enumerate(every), lambda pair: pair[0] // _TOGETHER):
        videos = tuple(case for _, case in numbered)
        yield Case(f"{len(videos)} from {videos[0].name}", videos)


def measure(case: Case, run: Run, options: Options) -> list[Row]:
    """A row for each agent and video, with its speed-up at every target."""
    rows: list[Row] = []
    given = {video: video.job(run) for video in case.videos}
    for name in options.agents:
        jobs = {video: job for video in given if (job := methods.with_method(given[video], f"{name}+agent"))}
        if jobs:
            courses = {video: course_of(methods.score(job)) for video, job in jobs.items()}
            paths = agent_of(next(iter(jobs.values()))).paths(
                [Episode(c, target) for c in courses.values() for target in TARGETS]
            )
            kept = np.array([len(path) for path in paths]).reshape(len(courses), -1)
            for (video, course), counts in zip(courses.items(), kept, strict=True):
                speeds = course.frames / counts
                row: Row = {"benchmark": video.benchmark, "method": name, "video": video.name}
                row["error"] = float(np.abs(speeds - TARGETS).mean())
                rows.append(
                    row | {f"at_{target}": speed for target, speed in zip(TARGETS, speeds, strict=True)}
                )
    return rows
