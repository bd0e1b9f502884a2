"""Training the ranker that ships: a linear head for each stream, judged in context.

Squared loss over every pair of a video's clips equals ridge regression on features that are centred in
that video. It has a closed form, so validating on every training video in turn costs seconds.
"""

from collections.abc import Sequence

import numpy as np

from features.train.highlight.fusion import choose_weights, target
from textlapse.core.arrays import Floats
from textlapse.score.highlight import context
from textlapse.score.highlight.clips import Rated
from textlapse.score.highlight.ranker import Head, Ranker

_FOLDS = 5
_EVENNESS = 0.5
_OTHER_CATEGORIES = 0.3
"""When training for one category, what a video of another counts."""


def train(videos: Sequence[Rated], ridge: float, category: str | None = None) -> Ranker:
    """`ridge` is in videos: the weight of the belief that no feature matters."""
    sample_weight = np.array(
        [1.0 if category in (None, video.category) else _OTHER_CATEGORIES for video in videos]
    )
    fitted = {name: _fit(name, videos, sample_weight, ridge) for name in videos[0].clips.streams}
    unseen = [np.column_stack(scores) for scores in zip(*(own for _, own in fitted.values()), strict=True)]
    fusion = choose_weights(fitted, unseen, videos, sample_weight, _EVENNESS)
    fused = (scores @ np.array(list(fusion.values())) for scores in unseen)
    views = [context.views(video.clips, score) for video, score in zip(videos, fused, strict=True)]
    heads = {name: head for name, (head, _) in fitted.items()}
    return Ranker(heads, fusion, choose_weights(context.VIEWS, views, videos, sample_weight, _EVENNESS / 10))


def _fit(
    stream: str, videos: Sequence[Rated], sample_weight: Floats, ridge: float
) -> tuple[Head, list[Floats]]:
    """The head from all the videos, and each video's scores from a head that has not seen it."""
    features = [video.clips.streams[stream] for video in videos]
    width, folds = features[0].shape[1], min(_FOLDS, len(videos))
    grams, moments = np.zeros((folds, width, width)), np.zeros((folds, width))
    for fold in range(folds):
        own = range(fold, len(videos), folds)
        # A video counts by its sample weight, however long it is and however much it varies.
        rows = np.concatenate(
            [_unit(features[n] - features[n].mean(axis=0)) * sample_weight[n] ** 0.5 for n in own]
        )
        wanted = np.concatenate([_unit(target(videos[n])) * sample_weight[n] ** 0.5 for n in own])
        rows = rows.astype(np.float32)
        grams[fold], moments[fold] = rows.T @ rows, rows.T @ wanted

    def solve(gram: Floats, moment: Floats) -> Head:
        direction = np.linalg.solve(gram + ridge * np.eye(width), moment)
        return Head([(direction[:, None].astype(np.float32), np.zeros(1, np.float32))]).calibrated(features)

    gram, moment = grams.sum(axis=0), moments.sum(axis=0)
    head = solve(gram, moment)
    without = [solve(gram - grams[n], moment - moments[n]) for n in range(folds)] if folds > 1 else [head]
    return head, [without[number % folds].score(rows) for number, rows in enumerate(features)]


def _unit(values: Floats) -> Floats:
    return values / max(float(np.linalg.norm(values)), 1e-6)
