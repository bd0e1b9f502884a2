"""The default scorer of posts: how likely each frame is to show something that the person likes.

A liking spreads to kindred nouns, so that posts about dogs and horses also find a goat.
"""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from textlapse.core.relevance import Relevance
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.regions import nouns
from textlapse.job import Job
from textlapse.score.appeal import follow
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.settings import DEFAULTS

MOST_NOUNS = 40
SHARPNESS = 20.0
KINSHIP_POWER = 2.0
LEAST_LEAD = 0.08
"""A scene appeals when its names are liked more than nouns at large, by this many standard deviations."""


def score(job: Job) -> Relevance:
    return match(job.embeddings, job.steps, job.concepts or {}, job.device)


def match(
    embeddings: Embeddings, interests: tuple[str, ...], weights: Mapping[str, float], device: str = "auto"
) -> Relevance:
    """`weights` holds the person's nouns, greatest first, and `interests` those by which to name visits."""
    liked = dict.fromkeys(interests, 0.0) | dict(islice(weights.items(), MOST_NOUNS))
    names = nouns.directions([*liked, *(noun for noun in nouns.NOUNS if noun not in liked)], device)
    kinship = np.maximum(names[: len(liked)] @ names.T, 0) ** KINSHIP_POWER
    liking = np.array([*liked.values()], np.float32)[:, None] * kinship
    # A row for each interest, and one for the person.
    rows = np.vstack([liking[: len(interests)], liking.sum(axis=0)])
    expected = np.hstack([rows @ naming.T for naming in nouns.namings(embeddings.vectors, names, SHARPNESS)])

    scenes = Scenes(embeddings, 1, DEFAULTS)
    level = rows[-1].mean() + LEAST_LEAD * rows[-1].std()
    appeal = scenes.smooth(np.log(expected[-1] / level))
    return follow(interests, appeal, expected[:-1], scenes)
