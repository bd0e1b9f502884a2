"""The scorer that neither looks nor listens: the steps share the recording equally, in order."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from textlapse.core.relevance import Relevance, Visit
from textlapse.job import Job


def score(job: Job) -> Relevance:
    """Every step is found."""
    spans = pairwise(np.linspace(0, job.duration_s, len(job.steps) + 1).tolist())
    visits = (Visit(step, *span, sum(span) / 2, 1.0, primary=True) for step, span in enumerate(spans))
    return replace(Relevance.even(job.duration_s), steps=job.steps, visits=tuple(visits))
