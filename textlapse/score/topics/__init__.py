"""Bag of Topics (Ramos et al. 2020): the cosine between a person's or a text's topics and a frame's."""

from collections import Counter
from collections.abc import Sequence

from textlapse.core.relevance import Relevance
from textlapse.errors import InputError
from textlapse.extract.regions.nouns import NOUNS
from textlapse.job import Job
from textlapse.score.preference import follow
from textlapse.score.scenes import Scenes
from textlapse.score.topics.bags import cosines, frame_bags, word_bags
from textlapse.score.topics.clusters import Topics
from textlapse.score.topics.placing import place
from textlapse.score.traits import ScorerTraits
from textlapse.text import language_model

TRAITS = ScorerTraits(takes_weights=True)
LEAST_COSINE = 0.05
"""Over a scene. Below this, a shared topic is taken for a slip in naming a region or two."""
POWER = 0.5


def check(job: Job) -> None:
    """Refuse a missing language model, unusable weights, or a text with no nouns."""
    language_model.require()
    if job.weights:
        Topics.load(job.weights)
    if not job.concepts and not any(nouns_of(job.steps)):
        raise InputError(
            "The topics scorer looks for English nouns, and the text has none that it knows. "
            "Name something to see, or leave out --scorer."
        )


def score(job: Job) -> Relevance:
    """Where the frames' topics agree with those of the job's person or steps."""
    topics = Topics.load(job.weights) if job.weights else Topics.default()
    frames = frame_bags(*job.regions, topics)
    # A person's nouns are one bag, and each chief interest is another, by which a visit is named.
    # Each step of a text is a bag of its own, so that each can be found and given its share.
    documents = [job.concepts, *({noun: 1.0} for noun in job.steps)] if job.concepts else nouns_of(job.steps)
    scenes = Scenes(job.embeddings, 1 if job.concepts else len(job.steps))
    cosine = scenes.smooth(cosines(word_bags(documents, topics), frames))
    if job.concepts:
        return follow(job.steps, cosine[0] ** POWER - LEAST_COSINE**POWER, cosine[1:], scenes)
    return place(job.steps, cosine**POWER, LEAST_COSINE**POWER, scenes)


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
