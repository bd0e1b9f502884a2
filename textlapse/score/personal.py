"""The default scorer of posts: how likely each frame is to show something that the person likes.

A noun's weight spreads to related nouns, so that posts about dogs and horses also find a goat.
"""

from itertools import islice

import numpy as np

from textlapse.core.relevance import Relevance
from textlapse.extract.regions import nouns
from textlapse.job import Job
from textlapse.score.preference import follow
from textlapse.score.scenes import Scenes

MOST_NOUNS = 40
LOGIT_SCALE = 20.0
RELATEDNESS_POWER = 2.0
LEAST_MARGIN = 0.08
"""A scene is preferred when its nouns weigh more than nouns at large, by this many standard deviations."""


def score(job: Job) -> Relevance:
    """A frame's preference is the log of its nouns' expected weight, over that of nouns at large."""
    embeddings, interests, weights, device = job.embeddings, job.steps, job.concepts or {}, job.device
    liked = dict.fromkeys(interests, 0.0) | dict(islice(weights.items(), MOST_NOUNS))
    names = nouns.directions([*liked, *(noun for noun in nouns.NOUNS if noun not in liked)], device)
    relatedness = np.maximum(names[: len(liked)] @ names.T, 0) ** RELATEDNESS_POWER
    spread = np.array([*liked.values()], np.float32)[:, None] * relatedness
    # A row for each interest, and one for the person.
    rows = np.vstack([spread[: len(interests)], spread.sum(axis=0)])
    expected = np.hstack(
        [rows @ naming.T for naming in nouns.namings(embeddings.vectors, names, LOGIT_SCALE)]
    )

    scenes = Scenes(embeddings)
    threshold = rows[-1].mean() + LEAST_MARGIN * rows[-1].std()
    preference = scenes.smooth(np.log(expected[-1] / threshold))
    return follow(interests, preference, expected[:-1], scenes)
