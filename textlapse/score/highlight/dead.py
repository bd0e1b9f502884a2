"""Dead stretches of raw footage. Edited video has few, so no ranker trained on it learns to shun them."""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import runs
from textlapse.extract.activity import LAG_S, Activity

BLANK_EDGE = 0.05
"""A picture with no step in level this large is black, covered or whited out."""
BLURRED_BELOW = (0.33, 0.38)
"""The sharpness of a blur: the least in soft footage, the most in crisp footage."""
BLURRED_S = 2.0
"""A shorter blur is a fast move, and may be the highlight itself."""
PARKED_MOVED = (0.002, 0.015)
"""The share of the picture that may move: the least for a fixed camera, the most for a restless one."""
PARKED_S = 8.0
"""A shorter stillness is a pause."""

# Below the score of any live picture. If dead time must be shown, a still view beats a smear or nothing.
_BLANK, _BLURRED, _PARKED = 0.0, 0.01, 0.02
_JITTER_S = 0.1


def dead_scores(time_s: Floats, activity: Activity) -> Floats:
    """A score for each dead sample, and NaN for each live one."""
    measures = activity.measures
    blank = measures["edge"] < BLANK_EDGE
    if blank.all():
        return np.full(len(time_s), _BLANK)
    # Where even the better pictures are soft or still, that is how the video is, and no fault of a stretch.
    crisp, crispest = np.quantile(measures["sharpness"][~blank], [0.75, 0.95])
    soft = measures["sharpness"] < min(np.clip(0.7 * crisp, *BLURRED_BELOW), 0.8 * crispest)
    still = measures["moved"] < np.clip(0.1 * np.quantile(measures["moved"][~blank], 0.95), *PARKED_MOVED)
    blurred = _lasting(time_s, soft, BLURRED_S)
    # A still sample shows that the picture it was compared with was parked too.
    parked = _lasting(time_s, still, PARKED_S, lead_s=LAG_S)
    if (blank | blurred | parked).all():
        parked[:] = False
    return np.select([blank, blurred, parked], [_BLANK, _BLURRED, _PARKED], np.nan)


def _lasting(time_s: Floats, flagged: np.ndarray, least_s: float, lead_s: float = 0.0) -> np.ndarray:
    """The runs of flagged samples that last `least_s`, each taken to start `lead_s` early."""
    lasting = np.zeros_like(flagged)
    for first, end in runs(flagged):
        start_s = max(time_s[first] - lead_s, 0) - _JITTER_S
        if time_s[end - 1] - start_s >= least_s:
            lasting[np.searchsorted(time_s, start_s) : end] = True
    return lasting
