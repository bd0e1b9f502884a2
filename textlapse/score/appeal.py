"""From how much each sample appeals to a person, to visits. Both scorers of posts end here.

Unlike the steps of a text, interests get no share each: time goes to whatever appeals most.
"""

from dataclasses import replace

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.score.locate.scenes import Scenes
from textlapse.score.locate.visits import Moment, extent, visits_around

# Heights run from the recording's low (0) to its best (1).
VISIT_HEIGHT = 0.7
EDGE_HEIGHT = 0.7
TOP_SHARE = 0.12
LEAST_HEIGHT = 0.4
"""While less than TOP_SHARE of the recording is visited, a visit may be as low as this."""
CONFIDENCE_POWER = 3.0


def follow(interests: tuple[str, ...], appeal: Floats, likeness: Floats, scenes: Scenes) -> Relevance:
    """`appeal` is above 0 where there is something for the person.

    A visit goes under the interest whose `likeness[interest, sample]` is the greatest over it. An
    interest that names no visit is left out, and not reported as missing: it may be on screen under a
    kindred one's name, or beside something that appeals more.
    """
    duration_s = float(scenes.edges_s[-1])
    if appeal.max() <= 0:
        return Relevance(duration_s, scenes.time_s, np.zeros_like(appeal), interests)
    # The subject may fill most of the recording, so the low cannot be taken from the recording alone.
    low = min(float(np.quantile(appeal, 0.25)), 0.0)
    height = (appeal - low) / (appeal.max() - low)
    needed = np.clip(np.quantile(height, 1 - TOP_SHARE), LEAST_HEIGHT, VISIT_HEIGHT)

    moments = []
    claimed = (height < needed) | (appeal <= 0)
    for sample in np.argsort(-height, kind="stable").tolist():
        if not claimed[sample]:
            run = extent(height, sample, EDGE_HEIGHT)
            claimed[run] = True
            interest = int(likeness[:, run].sum(axis=1).argmax())
            moments.append(Moment(sample, interest, float(height[sample]) ** CONFIDENCE_POWER))
    visits = visits_around(moments, np.broadcast_to(height, likeness.shape), scenes, EDGE_HEIGHT)
    naming = sorted({visit.step for visit in visits})
    visits = tuple(replace(visit, step=naming.index(visit.step)) for visit in visits)
    shown = tuple(interests[step] for step in naming)
    return Relevance(duration_s, scenes.time_s, np.clip(height, 0, 1), shown, visits)
