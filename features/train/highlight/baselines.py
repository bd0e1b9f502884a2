"""The rankers that Yao et al. compare theirs with. Each gives a score for every clip of a video."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.svm import LinearSVC

from features.train.highlight.ratings import is_highlight
from textlapse.core.arrays import Floats
from textlapse.score.highlight.clips import Clips, Rated

Scorer = Callable[[Clips], Floats]

_COST = 0.1
_ROUNDS = 3
_PAIRS_PER_VIDEO = 30


def rule(clips: Clips) -> Floats:
    """The length of the clip's subshot (Mei et al., 2013).

    A shot ends where the appearance jumps, and a subshot where the motion passes its mean level.
    """
    jump = np.linalg.norm(np.diff(clips.streams["appearance"], axis=0), axis=1)
    if not len(jump):
        return np.zeros(1)
    motion = np.linalg.norm(clips.streams["motion"], axis=1)
    ends = (jump > jump.mean() + jump.std()) | np.diff(motion > motion.mean())
    cuts_s = ((clips.time_s[1:] + clips.time_s[:-1]) / 2)[ends]
    lengths_s = np.diff(cuts_s, prepend=0, append=clips.duration_s)
    return np.asarray(lengths_s[np.concatenate([[0], np.cumsum(ends)])])


def importance_svm(videos: Sequence[Rated], stream: str, category: str) -> Scorer:
    """How typical a clip is of its category (Potapov et al., 2014). It uses no ratings."""
    prepared = _preparation(videos, stream)
    rows = np.concatenate([prepared(video.clips) for video in videos])
    wanted = np.concatenate([np.full(len(video.rating), video.category == category) for video in videos])
    direction = _svm(class_weight="balanced").fit(rows, wanted).coef_[0]
    return lambda clips: prepared(clips) @ direction


def latent_ranking_svm(videos: Sequence[Rated], stream: str, seed: int) -> Scorer:
    """A ranking SVM for which each run of highlights holds one true highlight (Sun et al., 2014)."""
    random, prepared = np.random.default_rng(seed), _preparation(videos, stream)
    groups = []
    for video in videos:
        rows, wanted = prepared(video.clips), is_highlight(video.rating)
        places = np.flatnonzero(wanted)
        runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
        count = -(-_PAIRS_PER_VIDEO // len(runs))
        groups += [(rows[run], random.choice(rows[~wanted], count)) for run in runs]

    direction = None
    for _ in range(_ROUNDS):
        gaps = np.concatenate(
            [
                (run.mean(axis=0) if direction is None else run[np.argmax(run @ direction)]) - worse
                for run, worse in groups
            ]
        )
        # A classifier needs two classes, so every other pair is turned round.
        sign = np.resize([1, -1], len(gaps))
        direction = _svm(fit_intercept=False).fit(gaps * sign[:, None], sign).coef_[0]
    return lambda clips: prepared(clips) @ np.asarray(direction)


def _svm(**options: object) -> LinearSVC:
    return LinearSVC(C=_COST, tol=1e-4, max_iter=10_000, dual=True, random_state=0, **options)


def _preparation(videos: Sequence[Rated], stream: str) -> Scorer:
    """Centring and scaling by the training videos, so that one cost suits every stream."""
    rows = np.concatenate([video.clips.streams[stream] for video in videos])
    mean, scale = rows.mean(axis=0), max(float(np.sqrt(rows.var(axis=0).sum())), 1e-9)
    return lambda clips: (clips.streams[stream] - mean) / scale
