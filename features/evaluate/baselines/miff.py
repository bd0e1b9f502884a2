"""MIFF as Silva et al. (2018) published it: levels of the raw score, and no limit on a hop."""

from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.job import Job
from textlapse.pace import Target, miff


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """A job that has no files is paced without the camera's motion."""
    return miff.compose(relevance, target, job.motion if job.recording else None)
