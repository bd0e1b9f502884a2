"""Training each family of rankers on a fold, and scoring the fold's test videos."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import PositiveFloat, PositiveInt

from features.settings import Settings
from features.store import Store
from features.train.highlight import baselines, linear
from features.train.highlight.examples import Example, load
from features.train.highlight.folds import Fold
from features.train.schedule import Schedule
from textlapse.core.arrays import Floats
from textlapse.errors import InputError
from textlapse.score.highlight.clips import SEGMENT_S, Rated
from textlapse.score.highlight.ranker import Ranker

PAPER_STREAMS = ("appearance", "motion")
SCORE_COLUMNS = ["video", "method", "time_s", "score"]

Scores = dict[str, Floats]


class Highlights(Settings, frozen=True):
    folds: PositiveInt
    ridge: PositiveFloat
    deep_steps: PositiveInt
    deep_learning_rate: PositiveFloat


@dataclass(frozen=True)
class Trial:
    fold: Fold
    family: str

    @property
    def name(self) -> str:
        return f"{self.fold.dataset}, {self.fold.label}: {self.family}"


@dataclass(frozen=True)
class Trained:
    score: Callable[[Example], Scores]
    """For each of the family's methods, a score for every clip."""
    facts: dict[str, Any] = field(default_factory=dict)
    losses: dict[str, list[float]] = field(default_factory=dict)


@dataclass(frozen=True)
class TrialResult:
    scores: pd.DataFrame
    facts: dict[str, Any]
    losses: dict[str, list[float]]


def run_trial(trial: Trial, store: Store, settings: Highlights, device: str, seed: int) -> TrialResult:
    """Train one family on one fold, and score the fold's test videos."""
    training = _instructive(trial.fold, store, device)
    if not _all_segmented(training):
        return TrialResult(pd.DataFrame(columns=SCORE_COLUMNS), {}, {})
    trained = FAMILIES[trial.family](training, settings, seed)
    tables = [
        pd.DataFrame(
            dict(zip(SCORE_COLUMNS, (example.name, method, example.rated.clips.time_s, score), strict=True))
        )
        for example in (load(store, video, device) for video in trial.fold.test)
        for method, score in trained.score(example).items()
    ]
    return TrialResult(pd.concat(tables), trained.facts, trained.losses)


def write_ranker(fold: Fold, store: Store, settings: Highlights, device: str, target: Path) -> dict[str, Any]:
    """Train the ranker that `--weights` loads."""
    training = _instructive(fold, store, device)
    if not training:
        raise InputError(
            f"No video of {fold.dataset} has some moments rated above others, so there is nothing to learn. "
            "Check that the rated spans lie inside their videos, and leave the dull parts unrated."
        )
    ranker = linear.train([_live(example) for example in training], settings.ridge)
    ranker.save(target)
    return {"videos": len(training), **_weights(ranker)}


def _instructive(fold: Fold, store: Store, device: str) -> list[Example]:
    examples = (load(store, video, device) for video in fold.training)
    return [example for example in examples if len(np.unique(_live(example).rating)) > 1]


def _live(example: Example) -> Rated:
    rated = example.rated
    if example.footage is None:
        return rated
    return Rated(rated.clips.take(example.footage.live), rated.rating[example.footage.live], rated.category)


def _weights(ranker: Ranker) -> dict[str, Any]:
    return {"fusion": dict(ranker.fusion)} | ({"views": dict(ranker.views)} if ranker.views else {})


def _in_context(training: Sequence[Example], settings: Highlights, seed: int) -> Trained:
    """The command's method, and what each of its parts does alone."""
    videos = [_live(example) for example in training]

    @cache
    def ranker_for(category: str | None) -> Ranker:
        return linear.train(videos, settings.ridge, category)

    def score(example: Example) -> Scores:
        footage = example.footage
        # Published work on given features trains for each category. The command is never told one.
        ranker = ranker_for(None if footage else example.rated.category)
        variants = {"highlight": ranker, "highlight, no context": Ranker(ranker.heads, ranker.fusion)}
        variants |= {f"highlight, {stream} alone": ranker.alone(stream) for stream in ranker.heads}
        placeless = {stream: weight for stream, weight in ranker.fusion.items() if stream != "place"}
        variants["highlight, no place"] = Ranker(ranker.heads, placeless, ranker.views)
        if not footage:
            variants["highlight, one for all categories"] = ranker_for(None)
        return {
            name: footage.score(variant) if footage else variant.score(example.rated.clips)
            for name, variant in variants.items()
        }

    return Trained(score, _weights(ranker_for(None)))


def _deep(training: Sequence[Example], settings: Highlights, seed: int) -> Trained:
    from features.train.highlight import deep

    epochs = max(settings.deep_steps // deep.STEPS_PER_EPOCH, 1)
    schedule = Schedule(epochs=epochs, learning_rate=settings.deep_learning_rate)
    ranker, losses = deep.train(_all_segmented(training), PAPER_STREAMS, schedule, seed)
    variants = {"deep": ranker} | {f"deep, {stream} alone": ranker.alone(stream) for stream in PAPER_STREAMS}

    def score(example: Example) -> Scores:
        return {name: _by_segment(example, variant.score) for name, variant in variants.items()}

    return Trained(score, _weights(ranker), losses)


def _baselines(training: Sequence[Example], settings: Highlights, seed: int) -> Trained:
    videos = _all_segmented(training)

    @cache
    def scorers(category: str) -> dict[str, baselines.Scorer]:
        own = [video for video in videos if video.category == category]
        found = {}
        for stream in PAPER_STREAMS:
            if 0 < len(own) < len(videos):
                found[f"importance SVM, {stream}"] = baselines.importance_svm(videos, stream, category)
            found[f"latent ranking SVM, {stream}"] = baselines.latent_ranking_svm(own or videos, stream, seed)
        return found

    def score(example: Example) -> Scores:
        clips = example.rated.clips
        chance = np.random.default_rng([seed, zlib.crc32(example.name.encode())]).random(len(clips.time_s))
        learnt = {
            name: _by_segment(example, scorer) for name, scorer in scorers(example.rated.category).items()
        }
        return {"chance": chance, "rule": baselines.rule(clips), **learnt}

    return Trained(score)


def _all_segmented(examples: Sequence[Example]) -> list[Rated]:
    """The paper's methods read even segments. A publisher's clips are segments already."""
    videos = (example.rated.in_segments() if example.footage else example.rated for example in examples)
    return [video for video in videos if np.ptp(video.rating)]


def _by_segment(example: Example, scorer: baselines.Scorer) -> Floats:
    clips = example.rated.clips
    if not example.footage:
        return scorer(clips)
    return scorer(clips.in_segments())[np.unique(clips.time_s // SEGMENT_S, return_inverse=True)[1]]


FAMILIES = {"baselines": _baselines, "deep": _deep, "context": _in_context}
