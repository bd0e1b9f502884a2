"""The control that never looks at the picture: it scores by time, and by the steps' order and wording."""

from features.evaluate.stored import StoredJob
from features.train.vdan.outputs import POSITION, trained
from textlapse.core.relevance import Relevance
from textlapse.extract.clip import WIDTH
from textlapse.networks.evidence import Evidence
from textlapse.networks.inputs import Sentence
from textlapse.networks.takes import TakeModel
from textlapse.networks.tensors import on_arrays
from textlapse.score import clip, vdan
from textlapse.score.vdan.stretches import stretches


def suits(job: StoredJob) -> bool:
    """Whether the corpus had anything to train it on."""
    return trained(job.store, "vdan", POSITION)


def score(job: StoredJob) -> Relevance:
    """Every step is placed, since nothing can show that one is absent."""
    vectors = map(vdan.as_one, clip.embed_steps(job.steps, job.device))
    evidence = Evidence.of(job.embeddings, [Sentence(one, one[None]) for one in vectors], None)
    strength = evidence.probability(on_arrays(job.baseline("vdan", POSITION, _blank)))
    return stretches(job.embeddings, job.steps, strength, range(len(job.steps)))


def _blank() -> TakeModel:
    return TakeModel(("position",), WIDTH)
