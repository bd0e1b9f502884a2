"""Bag of Topics (Ramos et al. 2020): the cosine between a person's or a text's topics and a frame's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.errors import InputError
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.regions import Regions, describe_video
from textlapse.extract.regions.nouns import NOUNS
from textlapse.extract.regions.saliency import map_video
from textlapse.job import Job
from textlapse.score.appeal import follow
from textlapse.score.locate import locate
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import DEFAULTS
from textlapse.score.topics.bags import cosines, frame_bags, word_bags
from textlapse.score.topics.clusters import Topics
from textlapse.score.traits import ScorerTraits
from textlapse.text import language_model

TRAITS = ScorerTraits(takes_weights=True)
LEAST_COSINE = 0.05
"""Over a scene. Below this, a shared topic is taken for a slip in naming a region or two."""
POWER = 0.5
_AS_CLIP = 0.15


@dataclass(frozen=True)
class Footage:
    """What is known of a recording."""

    embeddings: Embeddings
    regions: Regions
    attention: Floats
    """For each region."""


def check(job: Job) -> None:
    language_model.require()
    if job.weights:
        Topics.load(job.weights)
    if not job.concepts and not any(nouns_of(job.steps)):
        raise InputError(
            "The topics scorer looks for English nouns, and the text has none that it knows. "
            "Name something to see, or leave out --scorer."
        )


def score(job: Job) -> Relevance:
    topics = Topics.load(job.weights) if job.weights else Topics.default()
    # Regions come first: their pass over the video leaves the other two in the cache.
    regions = Regions.join([describe_video(source, job.device) for source in job.recording])
    maps = np.concatenate([map_video(source) for source in job.recording])
    footage = Footage(job.embeddings, regions, regions.attention(maps))
    if job.concepts:
        return match_person(footage, job.steps, job.concepts, topics)
    return match_text(footage, job.steps, topics)


def match_person(
    footage: Footage, interests: tuple[str, ...], weights: Mapping[str, float], topics: Topics
) -> Relevance:
    """`weights` holds the person's nouns, and `interests` those by which to name visits."""
    scenes = Scenes(footage.embeddings, 1, DEFAULTS)
    documents = [weights, *({interest: 1.0} for interest in interests)]
    likeness = scenes.smooth(_likeness(documents, footage, topics))
    return follow(interests, likeness[0] ** POWER - LEAST_COSINE**POWER, likeness[1:], scenes)


def match_text(footage: Footage, steps: tuple[str, ...], topics: Topics) -> Relevance:
    """Each step is a bag of its own, so that each can be found and given its share."""
    scenes = Scenes(footage.embeddings, len(steps), DEFAULTS)
    likeness = scenes.smooth(_likeness(nouns_of(steps), footage, topics))
    level = np.full(len(steps), _AS_CLIP * LEAST_COSINE**POWER)
    relevance = locate(steps, _AS_CLIP * likeness**POWER, level, scenes, DEFAULTS)
    # Order alone would place a step that shares no topic with any frame.
    seen = likeness.max(axis=1) > LEAST_COSINE
    return replace(relevance, visits=tuple(visit for visit in relevance.visits if seen[visit.step]))


def nouns_of(steps: Sequence[str]) -> list[Counter[str]]:
    """The lemmas of each step's nouns. With no sentence round it, the tagger may take "ducks" for a verb."""
    return [
        Counter(
            token.lemma_
            for token in step
            if token.has_vector and (token.pos_ in ("NOUN", "PROPN") or token.lemma_ in NOUNS)
        )
        for step in language_model.load().pipe(map(str.lower, steps))
    ]


def _likeness(documents: Sequence[Mapping[str, float]], footage: Footage, topics: Topics) -> Floats:
    return cosines(word_bags(documents, topics), frame_bags(footage.regions, footage.attention, topics))
