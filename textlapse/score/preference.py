"""From a person's preference for each sample, to visits. Both scorers of posts end here.

Unlike the steps of a text, interests get no share each: time goes to whatever is preferred most.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.relevance import Relevance
from textlapse.score.peaks import peaks
from textlapse.score.scenes import Scenes
from textlapse.score.visits import Moment, extent, visits_around

# These thresholds are on the preference, normalised from the recording's baseline (0) to its maximum (1).
PEAK_THRESHOLD = 0.7
EDGE_THRESHOLD = 0.7
TOP_SHARE = 0.12
LEAST_PEAK = 0.4
"""While less than TOP_SHARE of the recording is visited, a peak may be as low as this."""
CONFIDENCE_POWER = 3.0


def follow(interests: tuple[str, ...], preference: Floats, similarity: Floats, scenes: Scenes) -> Relevance:
    """Visits around the peaks of `preference`, which is above 0 where there is something for the person.

    A visit goes under the interest whose `similarity[interest, sample]` is the greatest over it. An
    interest that names no visit is left out, and not reported as missing: it may be on screen under a
    related one's name, or beside something that is preferred.
    """
    duration_s = float(scenes.edges_s[-1])
    if preference.max() <= 0:
        return Relevance(duration_s, scenes.time_s, np.zeros_like(preference), interests)
    # The subject may fill most of the recording, so the baseline cannot be taken from the recording alone.
    baseline = min(float(np.quantile(preference, 0.25)), 0.0)
    normalised = (preference - baseline) / (preference.max() - baseline)
    threshold = np.clip(np.quantile(normalised, 1 - TOP_SHARE), LEAST_PEAK, PEAK_THRESHOLD)

    window = partial(extent, normalised, edge_threshold=EDGE_THRESHOLD)
    moments = []
    for peak in peaks(normalised, (normalised >= threshold) & (preference > 0), window):
        interest = int(similarity[:, window(peak)].sum(axis=1).argmax())
        moments.append(Moment(peak, interest, float(normalised[peak]) ** CONFIDENCE_POWER))
    visits = visits_around(moments, np.broadcast_to(normalised, similarity.shape), scenes, EDGE_THRESHOLD)
    named = sorted({visit.step for visit in visits})
    visits = tuple(replace(visit, group=named.index(visit.step)) for visit in visits)
    shown = tuple(interests[step] for step in named)
    return Relevance(duration_s, scenes.time_s, np.clip(normalised, 0, 1), shown, visits)
