"""Every method on every benchmark that it suits: rows for each video, and their summary."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from prefect import flow
from pydantic import PositiveInt

from features.datasets.tables import write_table
from features.evaluate.statistics import COLUMNS, KEYS, summarise
from features.evaluate.suites import Run, suite
from features.settings import Settings, checked
from features.store import Store
from flows.runtime.fanout import fan_out
from flows.runtime.monitor import say, show_table
from tasks.evaluate import measure


class Evaluate(Settings, frozen=True):
    resamples: PositiveInt
    suites: dict[str, dict[str, Any] | None]


@flow
def evaluate(settings: Evaluate, device: str, seed: int) -> None:
    """Run each suite's cases as tasks, and write their rows, summary and metrics."""
    store = Store(Path.cwd())
    run, folder = Run(store, device, seed), store.folder("evaluate")
    every_options = {
        name: checked(suite(name).Options, given or {}, f"evaluate.suites.{name}")
        for name, given in settings.suites.items()
    }
    summaries, headlines = [], []
    for name, options in every_options.items():
        module = suite(name)
        cases = list(module.cases(run, options))
        say(f"evaluate: {name}: {len(cases)} cases")
        measured = fan_out(measure, cases, name, run, options, gpu=device == "cuda")
        rows = pd.DataFrame([row for rows in measured for row in rows])
        if rows.empty:
            continue
        rows = rows[[*KEYS, *rows.columns.difference(KEYS)]]
        write_table(pa.Table.from_pandas(rows), folder / "rows" / f"{name}.parquet")
        figures = summarise(rows, module.MEASURES, module.BASELINE, settings.resamples, seed)
        # The last digits of a matrix product vary with the number of threads.
        figures = figures.round(6).assign(suite=name)
        summaries.append(figures)
        headlines.append(figures[figures.measure == module.MEASURES[0].name])
        show_table(module.TITLE, figures[COLUMNS].round(4))

    summary = pd.concat(summaries or [pd.DataFrame(columns=[*COLUMNS, "suite"])])[["suite", *COLUMNS]]
    write_table(pa.Table.from_pandas(summary, preserve_index=False), folder / "summary.parquet")
    store.write_metrics("evaluate", _nested(summary))
    _write_plot(pd.concat(headlines or [summary]), store.folder("metrics") / "headlines.csv")


def _nested(summary: pd.DataFrame) -> dict[str, Any]:
    metrics: dict[str, Any] = {}
    for row in summary.to_dict("records"):
        of_benchmark = metrics.setdefault(row["suite"], {}).setdefault(row["benchmark"], {})
        of_benchmark.setdefault(row["method"], {})[row["measure"]] = round(row["value"], 3) + 0.0
    return metrics


def _write_plot(headlines: pd.DataFrame, target: Path) -> None:
    result = headlines.benchmark + ", " + headlines.measure + ": " + headlines.method
    pd.DataFrame({"result": result, "value": headlines.value.round(3) + 0.0}).to_csv(target, index=False)
