"""MIFF's own scorer: faces that are large and near the centre, whoever is watching."""

from features.evaluate.stored import StoredJob
from textlapse.core.relevance import Relevance


def score(job: StoredJob) -> Relevance:
    """The faces extractor's score, over its greatest."""
    prominence = job.column("faces", "score")
    return Relevance(job.duration_s, job.embeddings.time_s, prominence / (prominence.max() or 1))
