"""The style of FFNet (Lan et al. 2018): a supervised agent that reads no text."""

from features.evaluate.stored import StoredJob
from features.train.agent.ffnet import FfNet
from features.train.vdan.outputs import FFNET, trained
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.pace import Target
from textlapse.pace.agent.fitting import fit_path


def suits(job: StoredJob) -> bool:
    """Whether the corpus had anything to train it on."""
    return trained(job.store, "agent", FFNET)


def compose(job: StoredJob, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The network's path, fitted to the exact length."""
    return fit_path(job.baseline("agent", FFNET, FfNet).path(job.embeddings), job.duration_s, target)
