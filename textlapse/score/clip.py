"""The default scorer: CLIP's likeness between each step and each sampled frame. It has no trained weights."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.core.transcript import Cue
from textlapse.extract.clip import load_clip, prompt_vectors
from textlapse.extract.embeddings import Embeddings
from textlapse.job import Job
from textlapse.score.locate import locate, speech
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import DEFAULTS, Settings
from textlapse.text import sentences

TEMPLATES = ("{}", "a video frame of {}")
NEUTRAL_SHARPNESS = 60.0


def score(job: Job) -> Relevance:
    # A text asks for each of its steps; a person wants as much as possible of whatever they like.
    if job.concepts:
        from textlapse.score import personal

        return personal.score(job)
    return match(job.embeddings, job.steps, job.device, job.transcript.lines)


def match(
    embeddings: Embeddings, steps: Sequence[str], device: str = "auto", said: Sequence[Cue] = ()
) -> Relevance:
    spoken = speech.compare(steps, said)
    return match_vectors(
        embeddings, steps, embed_steps(steps, device), neutral_vectors(device), spoken=spoken
    )


def embed_steps(steps: Sequence[str], device: str = "auto") -> list[Floats]:
    """For each step, a unit vector per sentence."""
    parts = [sentences(step) for step in steps]
    prompts = [template.format(sentence) for part in parts for sentence in part for template in TEMPLATES]
    vectors = load_clip(device).embed_texts(prompts)
    vectors = vectors.reshape(-1, len(TEMPLATES), vectors.shape[1]).sum(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return list(np.split(vectors, np.cumsum([len(part) for part in parts])[:-1]))


def neutral_vectors(device: str = "auto") -> Floats:
    """Everyday descriptions of video. A frame that suits them all well says little by suiting a step."""
    prompts = files(__package__).joinpath("neutral.txt").read_text(encoding="utf-8").splitlines()
    return prompt_vectors(tuple(prompts), device)


def match_vectors(
    embeddings: Embeddings,
    steps: Sequence[str],
    step_vectors: Sequence[Floats],
    neutral: Floats,
    settings: Settings = DEFAULTS,
    correction: Floats | float = 0.0,
    spoken: speech.Spoken | None = None,
    weights: speech.Weights = speech.WEIGHTS,
) -> Relevance:
    """A trained scorer adds its `correction[step, sample]` to the cosines."""
    frames = embeddings.vectors
    scenes = Scenes(embeddings, len(steps), settings)
    to_neutral = neutral @ frames.T
    offset = settings.neutral_weight * _soft_maximum(to_neutral)
    # A step of several sentences is on screen when any of them is.
    similarity = np.stack([_soft_maximum(vectors @ frames.T) for vectors in step_vectors]) - offset
    similarity += correction
    # The more varied a recording, the better any sentence matches some part of it by chance.
    chance = np.median(scenes.pool(to_neutral - offset).max(axis=1))
    generic = np.array([np.mean(vectors @ neutral.mean(axis=0)) for vectors in step_vectors])
    level = settings.present_level + settings.chance_weight * chance - settings.generic_weight * generic
    lift = (
        speech.lift(spoken, scenes, scenes.pool(similarity).max(axis=1) - level, weights) if spoken else 0.0
    )
    return locate(tuple(steps), similarity, level, scenes, settings, lift)


def _soft_maximum(cosines: Floats) -> Floats:
    return np.asarray(np.log(np.exp(NEUTRAL_SHARPNESS * cosines).mean(axis=0)) / NEUTRAL_SHARPNESS)
