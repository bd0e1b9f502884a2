"""Training a stage's runs side by side, and reporting their curves to DVC and the UI."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from features.store import Store
from features.train.loop import Session
from features.train.vdan.outputs import Trained, weights_file
from flows.runtime.fanout import fan_out
from flows.runtime.monitor import say, show_table
from tasks.training import RunName, Trainer, train
from textlapse.storage.files import atomic


def train_runs(
    stage: str,
    names: Sequence[str],
    trainer: Trainer,
    settings: Any,
    store: Store,
    session: Session,
    keep: Iterable[Path] = (),
) -> None:
    """Checkpoints stay until every run has ended, so a stage that is cut short repeats no epoch."""
    store.folder(stage).mkdir(parents=True, exist_ok=True)
    wanted = [name for name in names if name not in settings.skip]
    ended = fan_out(
        train, [*map(RunName, wanted)], trainer, settings, store, session, gpu=session.device == "cuda"
    )
    outcomes = dict.fromkeys(names, Trained()) | dict(zip(wanted, ended, strict=True))
    done = [name for name in names if outcomes[name].curves]
    store.prune(stage, [*keep, *(weights_file(store, stage, name) for name in done)])
    store.write_metrics(stage, {name: outcome.metrics() for name, outcome in outcomes.items()})

    points = [
        (f"{name} {part}", epoch, *losses)
        for name, outcome in outcomes.items()
        for part, curve in outcome.curves.items()
        for epoch, losses in enumerate(curve, 1)
    ]
    curves = pd.DataFrame(points, columns=["run", "epoch", "training_loss", "validation_loss"]).round(4)
    with atomic(store.folder("metrics") / f"{stage}_curves.csv") as partial:
        curves.to_csv(partial, index=False)
    show_table(f"Curves of {stage}", curves)
    say(f"{stage}: trained {', '.join(done) or 'nothing'}")
    if skipped := [name for name in names if name not in wanted]:
        say(f"{stage}: {stage}.skip leaves out {', '.join(skipped)}")
    if starved := [name for name in wanted if name not in done]:
        say(f"{stage}: the corpus has too little training data for {', '.join(starved)}")
