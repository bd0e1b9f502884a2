"""A ranker for each data set of rated videos, and every method's scores for videos that it has not seen."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from prefect import flow

from features.datasets.tables import write_table
from features.store import Store
from features.train.highlight.examples import rated_videos
from features.train.highlight.folds import finals, folds
from features.train.highlight.training import FAMILIES, SCORE_COLUMNS, Highlights, Trial, write_ranker
from flows.runtime.fanout import fan_out
from flows.runtime.monitor import say
from tasks.highlights import run_trial


@flow
def highlights(settings: Highlights, device: str, seed: int) -> None:
    """Train and test the highlight rankers."""
    store = Store(Path.cwd())
    videos, folder = rated_videos(store), store.folder("highlights")
    metrics: dict[str, dict[str, Any]] = {dataset: {} for dataset in videos.dataset}
    for fold in finals(videos):
        target = folder / f"{fold.dataset}.safetensors"
        metrics[fold.dataset][fold.label] = write_ranker(fold, store, settings, device, target)
        say(f"highlights: wrote {target.relative_to(store.root)}, for --weights")

    trials = [Trial(fold, family) for family in FAMILIES for fold in folds(videos, settings.folds)]
    outcomes = fan_out(run_trial, trials, store, settings, device, seed, gpu=device == "cuda")
    curves = []
    for trial, outcome in zip(trials, outcomes, strict=True):
        if outcome.facts:
            metrics[trial.fold.dataset].setdefault(trial.fold.label, {})[trial.family] = outcome.facts
        for stream, losses in outcome.losses.items():
            curves += [
                (trial.fold.dataset, trial.fold.label, stream, *point) for point in enumerate(losses, 1)
            ]

    scores = pd.concat([pd.DataFrame(columns=SCORE_COLUMNS), *(outcome.scores for outcome in outcomes)])
    tables = {
        "scores": scores.astype({"video": str, "method": str, "time_s": float, "score": float}),
        "losses": pd.DataFrame(curves, columns=["dataset", "fold", "stream", "check", "loss"]),
    }
    for name, table in tables.items():
        write_table(pa.Table.from_pandas(table, preserve_index=False), folder / f"{name}.parquet")
    store.write_metrics("highlights", metrics)
