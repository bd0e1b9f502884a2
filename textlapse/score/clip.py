"""The default scorer: CLIP's similarity between each step and each sampled frame. Nothing is trained."""

from collections.abc import Sequence
from functools import lru_cache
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
from textlapse.score.locate.settings import DEFAULTS, LocateSettings
from textlapse.text import sentences

TEMPLATES = ("{}", "a video frame of {}")
LOGIT_SCALE = 60.0


def score(job: Job) -> Relevance:
    """Where the job's steps are shown or spoken of."""
    # A text asks for each of its steps; a person wants as much as possible of whatever they like.
    if job.concepts:
        from textlapse.score import personal

        return personal.score(job)
    return match(job.embeddings, job.steps, job.device, job.transcript.lines)


def match(
    embeddings: Embeddings, steps: Sequence[str], device: str = "auto", said: Sequence[Cue] = ()
) -> Relevance:
    """Locate the steps by the picture and by what is `said`."""
    spoken = speech.compare(steps, said)
    return match_vectors(
        embeddings, steps, embed_steps(steps, device), neutral_vectors(device), spoken=spoken
    )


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
    settings: LocateSettings = DEFAULTS,
    correction: Floats | float = 0.0,
    spoken: speech.Spoken | None = None,
    speech_settings: speech.SpeechSettings = speech.DEFAULTS,
) -> Relevance:
    """Locate steps by their vectors. A trained scorer adds `correction[step, sample]` to the cosines."""
    frames = embeddings.vectors
    scenes = Scenes(embeddings, len(steps), settings)
    to_neutral = neutral @ frames.T
    offset = settings.neutral_weight * _log_mean_exp(to_neutral)
    # A step of several sentences is on screen when any of them is.
    similarity = np.stack([_log_mean_exp(vectors @ frames.T) for vectors in step_vectors]) - offset
    similarity += correction
    # The more varied a recording, the better any sentence matches some part of it by chance.
    chance = np.median(scenes.pool(to_neutral - offset).max(axis=1))
    generic = np.array([np.mean(vectors @ neutral.mean(axis=0)) for vectors in step_vectors])
    threshold = (
        settings.present_threshold + settings.chance_weight * chance - settings.generic_weight * generic
    )
    bonus = (
        speech.bonus(spoken, scenes, scenes.pool(similarity).max(axis=1) - threshold, speech_settings)
        if spoken
        else 0.0
    )
    return locate(tuple(steps), similarity, threshold, scenes, settings, bonus)


def _log_mean_exp(cosines: Floats) -> Floats:
    return np.asarray(np.log(np.exp(LOGIT_SCALE * cosines).mean(axis=0)) / LOGIT_SCALE)
