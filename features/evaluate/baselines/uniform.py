"""The style that ignores relevance."""

from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.job import Job
from textlapse.pace import Target


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The whole recording at one speed."""
    return target.evenly(job.duration_s)
