"""Where the things that a person wants hurried past are on screen."""

import logging
from collections.abc import Sequence

import numpy as np

from textlapse.core.relevance import Relevance
from textlapse.core.spans import Span, union, without
from textlapse.core.times import format_spans
from textlapse.extract.embeddings import Embeddings
from textlapse.score import clip
from textlapse.score.locate import Model, locate
from textlapse.text.lead_ins import without_lead_in

_log = logging.getLogger(__name__)

FOUND = 0.6
"""A false match hides footage, so a phrase must be likelier to be shown than a step need be."""


def avoided(
    embeddings: Embeddings, phrases: Sequence[str], wanted: Relevance, device: str, model: Model
) -> list[Span]:
    """The visits of each phrase to avoid, less any part that looks more like the step being shown there."""
    step_vectors = clip.embed_steps(list(map(without_lead_in, wanted.steps)), device) if wanted.steps else []
    spans = []
    plain = list(map(without_lead_in, phrases))
    for phrase, vectors in zip(phrases, clip.embed_steps(plain, device), strict=True):
        visits = locate([phrase], clip.pictures_of(embeddings, [vectors], device), None, model, FOUND).visits
        if visits:
            _log.info("Avoiding %r at %s.", phrase, format_spans(union((v.start_s, v.end_s) for v in visits)))
        else:
            _log.warning("Nothing in the video matches --avoid %r, so that has no effect.", phrase)
        for visit in visits:
            spared = []
            for step in wanted.step_visits:
                shared = max(visit.start_s, step.start_s), min(visit.end_s, step.end_s)
                frames = embeddings.vectors[slice(*np.searchsorted(embeddings.time_s, shared))].sum(axis=0)
                if shared[0] < shared[1] and max(step_vectors[step.step] @ frames) > max(vectors @ frames):
                    spared.append(shared)
            spans += without([(visit.start_s, visit.end_s)], spared)
    return spans
