"""The default scorer: CLIP's vectors of the pictures and MiniLM's of the speech, weighed by `locate`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, singledispatch
from importlib.resources import files
from pathlib import Path

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.core.transcript import Cue, other_language
from textlapse.errors import InputError
from textlapse.extract.clip import MODEL, load_clip, prompt_vectors
from textlapse.extract.embeddings import Embeddings
from textlapse.job import Job
from textlapse.score.locate import CARD_PROMPTS, TALK_PROMPTS, Model, Pictures, Speech, locate, passages
from textlapse.score.locate.model import KIND
from textlapse.score.traits import ScorerTraits
from textlapse.storage import weights
from textlapse.text import sentences
from textlapse.text.lead_ins import without_lead_in

_log = logging.getLogger(__name__)

TRAITS = ScorerTraits(takes_weights=True, uses_speech=True)
TEMPLATES = ("{}", "a video frame of {}")


def check(job: Job) -> None:
    """Refuse weights that are damaged, of another kind, or of no use to the job."""
    if job.weights and job.concepts:
        raise InputError("The clip scorer has no weights for posts. Leave out --weights, or give a text.")
    model_of(job)


# The evaluation registers a version that reads what the pipeline has fitted.
@singledispatch
def model_of(job: Job) -> Model:
    """The model in the job's weights if they are this scorer's, or else the shipped one."""
    return load_model(job.weights if job.scorer == "clip" else None)


def load_model(path: Path | None = None) -> Model:
    """The model in a file, by default the shipped one. One fitted for other encoders is refused."""
    return Model.load(path, encoders()) if path else Model.load(weights.shipped(KIND))


def encoders() -> dict[str, str]:
    """The models whose vectors `locate` is given, as the settings of its weights name them."""
    from textlapse.extract.speech import sentence_encoder

    return {"pictures": MODEL.name, "sentences": sentence_encoder.MODEL.name}


def score(job: Job) -> Relevance:
    """Where the job's steps are shown or spoken of."""
    # A text asks for each of its steps; a person wants as much as possible of whatever they like.
    if job.concepts:
        from textlapse.score import personal

        return personal.score(job)
    return match(job.embeddings, job.steps, model_of(job), job.device, job.transcript.lines)


def match(
    embeddings: Embeddings, steps: Sequence[str], model: Model, device: str = "auto", said: Sequence[Cue] = ()
) -> Relevance:
    """Locate the steps by the picture and by what is `said`."""
    plain = list(map(without_lead_in, steps))
    speech = speech_of(plain, said)
    pictures = pictures_of(embeddings, embed_steps(plain, device), device)
    return replace(locate(plain, pictures, speech, model), steps=tuple(steps))


def pictures_of(
    embeddings: Embeddings, steps: Sequence[Floats], device: str = "auto", correction: Floats | None = None
) -> Pictures:
    """What `locate` needs of the pictures. `steps` is what `embed_steps` gives."""
    cards = prompt_vectors(CARD_PROMPTS, device)
    return Pictures(embeddings, steps, neutral_vectors(device), cards, correction)


def speech_of(steps: Sequence[str], lines: Sequence[Cue]) -> Speech | None:
    """What `locate` needs of the speech: None if there is none or, with a notice, if it is not in English."""
    if not lines:
        return None
    if language := other_language(lines):
        _log.warning("The speech is in %s, so the steps are matched against the picture alone.", language)
        return None
    from textlapse.extract.speech import sentence_encoder

    parts = [sentences(step) for step in steps]
    vectors = sentence_encoder.embed_sentences([sentence for part in parts for sentence in part])
    said, talk = map(sentence_encoder.embed_passages, (passages(lines), TALK_PROMPTS))
    return Speech(lines, said, _by_step(vectors, parts), talk)


def embed_steps(steps: Sequence[str], device: str = "auto") -> list[Floats]:
    """For each step, a unit vector per sentence."""
    return list(_embed_steps(tuple(steps), device))


@lru_cache(64)
def _embed_steps(steps: tuple[str, ...], device: str) -> list[Floats]:
    parts = [sentences(step) for step in steps]
    prompts = [template.format(sentence) for part in parts for sentence in part for template in TEMPLATES]
    vectors = load_clip(device).embed_texts(prompts)
    vectors = vectors.reshape(-1, len(TEMPLATES), vectors.shape[1]).sum(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return _by_step(vectors, parts)


def neutral_vectors(device: str = "auto") -> Floats:
    """Everyday descriptions of video. A frame that suits them all well says little by suiting a step."""
    prompts = files(__package__).joinpath("neutral.txt").read_text(encoding="utf-8").splitlines()
    return prompt_vectors(tuple(prompts), device)


def _by_step(vectors: Floats, parts: Sequence[Sequence[str]]) -> list[Floats]:
    return list(np.split(vectors, np.cumsum([len(part) for part in parts])[:-1]))
