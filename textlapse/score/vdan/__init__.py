"""The scorers vdan-s, vdan-m and vdan-t: the Visually-guided Document Attention Network (Ramos et al.)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, singledispatch

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.errors import InputError
from textlapse.extract.embeddings import sample
from textlapse.job import Job
from textlapse.networks import picture_backbones, text_backbones
from textlapse.networks.converted import converted
from textlapse.networks.designs import FORMAT_VERSION, SHARPNESS, VdanDesign
from textlapse.networks.evidence import Evidence, is_take
from textlapse.networks.graphs import Networks
from textlapse.networks.inputs import Pictures, Sentence, read
from textlapse.score import clip
from textlapse.score.locate import Model, locate
from textlapse.score.traits import ScorerTraits
from textlapse.score.vdan.stretches import stretches, unit_range
from textlapse.storage import weights
from textlapse.text.lead_ins import without_lead_in

TRAITS = ScorerTraits(takes_weights=True, family="VDAN")
CORRECTION_WEIGHT = 0.25
"""The share of the learned correction that is applied. On held-out videos more of it does no good."""


@dataclass(frozen=True)
class VdanRelevance(Relevance):
    vectors: Floats = field(kw_only=True)
    """By sample, the vectors of the document and of the video, which the paper's agent sees."""


def check(job: Job) -> None:
    """Refuse weights that are missing, damaged or of another scorer."""
    weights_of(job)


def weights_of(job: Job) -> weights.Weights:
    """The job's weights, or else the shipped ones."""
    kind = str(job.scorer)
    if not job.weights and not weights.shipped(kind).exists():
        raise InputError(
            f"textlapse has no weights for {kind}. Train them in a checkout with `dvc repro agent` and give "
            f"--weights out/agent/{kind}.safetensors, or use --scorer vdan-t."
        )
    return weights.load(job.weights or weights.shipped(kind), kind, FORMAT_VERSION)


# The evaluation registers versions of these three that read what the pipeline has stored.
@singledispatch
def networks_of(job: Job) -> Networks:
    """The scorer and the agent in the job's weights, ready to run."""
    return converted(weights_of(job))


@singledispatch
def picture_vectors(job: Job, design: VdanDesign) -> Floats:
    """The vector of each sample, from a picture backbone other than CLIP."""
    describe = picture_backbones.describe
    return np.concatenate([describe(s.path, design.picture, sample(s), job.device) for s in job.recording])


@singledispatch
def text_vectors(job: Job, design: VdanDesign, texts: Sequence[str]) -> Floats:
    """The text backbone's vector for each word or sentence."""
    return text_backbones.embed(design.text, texts, job.device)


def score(job: Job) -> Relevance:
    """Where VDAN finds the job's steps."""
    networks = networks_of(job)
    design = networks.design
    vectors = job.embeddings.vectors if design.picture == "clip" else picture_vectors(job, design)
    pictures = Pictures.of(job.embeddings, vectors, design.window_s)
    plain = list(map(without_lead_in, job.steps))
    in_clip = clip.embed_steps(plain, job.device)
    sentences = sentences_of(design, plain, in_clip, partial(text_vectors, job, design))
    return replace(
        match(networks, pictures, plain, in_clip, sentences, clip.model_of(job), job.device), steps=job.steps
    )


def match(
    networks: Networks,
    pictures: Pictures,
    steps: Sequence[str],
    in_clip: Sequence[Floats],
    sentences: Sequence[Sentence],
    model: Model,
    device: str = "auto",
) -> VdanRelevance:
    """`in_clip` is what `clip.embed_steps` gives."""
    frames, reading = pictures.clip, read(networks, pictures, sentences)
    if networks.design.joint:
        # Centred, because the model that says whether a step is present was fitted on CLIP's own cosines.
        correction = (reading.learned - reading.learned.mean(axis=1, keepdims=True)) / SHARPNESS
        corrected = clip.pictures_of(frames, in_clip, device, CORRECTION_WEIGHT * correction)
        result = locate(steps, corrected, None, model)
    else:
        strength = unit_range(reading.cosine) * reading.attention / reading.attention.max(axis=0)
        result = stretches(frames, steps, strength, range(len(steps)))
    if networks.takes and is_take(frames):
        strength = Evidence.of(frames, sentences, reading).probability(networks.takes)
        # The answers go with the places that they were about.
        placed = stretches(frames, steps, strength, sorted({visit.step for visit in result.visits}))
        result = replace(placed, fits=result.fits)
    # The agent reads the score and the vectors together, so both are by sample.
    by_sample = replace(
        result, time_s=frames.time_s, score=np.interp(frames.time_s, result.time_s, result.score)
    )
    return VdanRelevance(**vars(by_sample), vectors=np.concatenate([reading.document, reading.video], axis=1))


def sentences_of(
    design: VdanDesign,
    steps: Sequence[str],
    in_clip: Sequence[Floats],
    embed: Callable[[Sequence[str]], Floats],
) -> list[Sentence]:
    """Each step as one sentence of VDAN's document."""
    whole, parts = list(map(as_one, in_clip)), [tokens_of(design, step) for step in steps]
    if not any(parts):
        return [Sentence(vector, vector[None]) for vector in whole]
    distinct = sorted({token for part in parts for token in part})
    known = dict(zip(distinct, embed(distinct), strict=True))
    return list(map(Sentence, whole, (np.stack([known[token] for token in part]) for part in parts)))


def tokens_of(design: VdanDesign, step: str) -> list[str]:
    """What the text backbone must embed. For T with CLIP that is nothing, since the step's vector serves."""
    if design.variant != "t":
        return text_backbones.words(step)
    return [] if design.text == "clip" else [step]


def as_one(sentences: Floats) -> Floats:
    """A step's unit vector, from those of its sentences."""
    total = sentences.sum(axis=0)
    return np.asarray(total / np.linalg.norm(total))
