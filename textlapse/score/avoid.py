"""Where the things that a person wants hurried past are on screen."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textlapse.core.relevance import Relevance
from textlapse.core.spans import Span, union, without
from textlapse.core.times import format_spans
from textlapse.extract.embeddings import Embeddings
from textlapse.score import clip
from textlapse.score.locate.settings import DEFAULTS

_log = logging.getLogger(__name__)

# A false match hides footage, so it takes more evidence than a step does.
_SETTINGS = replace(DEFAULTS, present_threshold=DEFAULTS.present_threshold + 0.01)


def avoided(embeddings: Embeddings, phrases: Sequence[str], wanted: Relevance, device: str) -> list[Span]:
    """The visits of each phrase, less any part that looks more like the step being shown there."""
    neutral = clip.neutral_vectors(device)
    step_vectors = clip.embed_steps(wanted.steps, device) if wanted.steps else []
    spans = []
    for phrase, vectors in zip(phrases, clip.embed_steps(phrases, device), strict=True):
        visits = clip.match_vectors(embeddings, [phrase], [vectors], neutral, _SETTINGS).visits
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
