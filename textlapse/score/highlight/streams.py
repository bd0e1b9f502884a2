"""The streams that the highlight ranker reads, from a recording's embeddings and activity."""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import nearest_sample
from textlapse.extract.activity import LAG_S, MOTION, Activity
from textlapse.extract.clip import WIDTH, prompt_vectors
from textlapse.extract.embeddings import Embeddings
from textlapse.score.highlight.clips import Clips

_DULL = (
    (
        "a title card with text",
        "closing credits",
        "a logo on a plain background",
        "a slide with written text",
        "a subscribe screen with links",
        "a black screen",
    ),
    (
        "a person talking to the camera",
        "a person being interviewed",
        "a news anchor in a studio",
        "a presenter speaking into a microphone",
        "a portrait of a person's face",
        "people standing and chatting",
    ),
    (
        "an empty street",
        "an empty room",
        "the outside of a building",
        "a view of the ground",
        "an empty landscape",
        "a blurry shaky frame",
    ),
)
_LIVELY = (
    (
        "an exciting action shot",
        "a person performing an impressive stunt",
        "a person jumping through the air",
        "the climax of the event",
        "a spectacular performance",
        "a fast-moving vehicle",
    ),
    (
        "a close-up of hands at work",
        "a demonstration of how to do something",
        "a close-up of a tool being used",
        "a detailed close-up of an object",
    ),
    (
        "an animal doing something",
        "a close-up of delicious food",
        "a crowd celebrating",
        "a breathtaking view",
        "children playing",
    ),
)
_KINDS = _DULL + _LIVELY
_LOGIT_SCALE = 60.0
_LAGS_S = (LAG_S, 3 * LAG_S)

WIDTHS = {"appearance": WIDTH, "motion": len(MOTION) + len(_LAGS_S), "prior": len(_KINDS) + 1, "place": 6}


def clips(embeddings: Embeddings, activity: Activity, device: str = "auto") -> Clips:
    """A clip for each sample."""
    streams = {
        "appearance": embeddings.vectors,
        "motion": _motion(embeddings, activity),
        "prior": _prior(embeddings.vectors, device),
    }
    return Clips(embeddings.duration_s, embeddings.time_s, streams).with_place()


def _motion(embeddings: Embeddings, activity: Activity) -> Floats:
    """How the pixels and the subject change over fixed times. Roots keep cuts from drowning the rest."""
    time_s, vectors = embeddings.time_s, embeddings.vectors
    columns = [activity.measures[name] for name in MOTION]
    for lag_s in _LAGS_S:
        other_s = np.where(time_s < lag_s, time_s + lag_s, time_s - lag_s)
        other = nearest_sample(time_s, other_s)
        columns.append(np.maximum(1 - np.einsum("nd,nd->n", vectors, vectors[other]), 0))
    return np.sqrt(np.column_stack(columns), dtype=np.float32)


def _prior(vectors: Floats, device: str) -> Floats:
    """The chance that a picture is of each kind, and the log odds of the lively kinds over the dull."""
    prompts = prompt_vectors(tuple(prompt for kind in _KINDS for prompt in kind), device)
    exponentials = np.split(
        np.exp(_LOGIT_SCALE * vectors @ prompts.T), np.cumsum([len(k) for k in _KINDS[:-1]]), axis=1
    )
    kinds = np.column_stack([own.mean(axis=1) for own in exponentials])
    dull, lively = np.split(np.log(kinds), [len(_DULL)], axis=1)
    log_odds = (lively.mean(axis=1) - dull.mean(axis=1)) / 3
    return np.column_stack([kinds / kinds.sum(axis=1, keepdims=True), log_odds]).astype(np.float32)
