"""The hyperlapse style: MIFF's choice of frames, slower where the scorer found something, and always even."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.motion import Motion
from textlapse.job import Job
from textlapse.pace import miff
from textlapse.pace.miff.segmentation import SHORTEST_RUN_FRAMES, SHORTEST_RUN_S
from textlapse.pace.target import Target
from textlapse.pace.traits import Traits
from textlapse.video import Source
from textlapse.video.frames import frames_at
from textlapse.video.output import output_fps

TRAITS = Traits(steady=True, textless_scorer=None)
SPREAD = 3.0
"""A frame skip this many times above or below the average looks like a leap or a stall."""


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The style's entry point: measure the camera's motion, then `pace`."""
    return pace(job.recording, job.motion, relevance, target, job.fps)


def pace(
    recording: tuple[Source, ...],
    motion: Motion,
    relevance: Relevance,
    target: Target,
    fps: Fraction | None = None,
) -> tuple[Segment, ...]:
    """Frames chosen for a steady picture. `fps` is the output's rate, if that is not the default."""
    rate, picture_at = float(fps or output_fps(recording)), partial(frames_at, recording)
    return miff.compose(
        _visited(relevance, rate), target, motion, fps=rate, spread=SPREAD, picture_at=picture_at
    )


def _visited(relevance: Relevance, fps: float) -> Relevance:
    """The score, high within visits and zero elsewhere.

    MIFF's thresholds find something in any uneven score, and drop what is brief; visits do neither.
    """
    time_s = np.arange(0, relevance.duration_s, 1 / fps)
    width_s = max(SHORTEST_RUN_S, SHORTEST_RUN_FRAMES / fps) + 2 / fps
    visited = np.zeros(len(time_s), bool)
    for visit in relevance.visits:
        middle_s = (visit.start_s + visit.end_s) / 2
        start_s = min(visit.start_s, middle_s - width_s / 2, relevance.duration_s - width_s)
        end_s = max(visit.end_s, max(start_s, 0) + width_s)
        visited[slice(*np.searchsorted(time_s, [start_s, end_s]))] = True
    score = np.interp(time_s, relevance.time_s, relevance.score)
    return replace(relevance, time_s=time_s, score=visited * (2 + score) / 3)
