"""A table and a plot for each suite of the evaluation, beside the published figures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from features.evaluate.statistics import Measure
from features.evaluate.suites import Suite, suite
from features.report.page import Page, table

_READING = """\
Brackets hold a 95% bootstrap interval over videos. p is a two-sided paired permutation test of the first
measure against {baseline}. `evaluate/summary.parquet` has both for every measure."""


def section(page: Page) -> str:
    """A table and a plot for each suite that has rows."""
    summary = pd.read_parquet(page.store.folder("evaluate") / "summary.parquet")
    parts = []
    for name, figures in summary.groupby("suite", sort=False):
        module = suite(str(name))
        parts += [
            f"## {module.TITLE}",
            table(_rows(figures, module)),
            _READING.format(baseline=module.BASELINE),
            module.NOTES,
            page.picture(str(name), f"{module.TITLE}: plot", _plot(figures, module.MEASURES[0])),
            "" if page.is_sample else module.PUBLISHED,
        ]
    return "\n\n".join(filter(None, parts))


def _rows(figures: pd.DataFrame, module: Suite) -> pd.DataFrame:
    measures = [measure for measure in module.MEASURES if measure.name in set(figures.measure)]
    rows = []
    for (benchmark, method), group in figures.groupby(["benchmark", "method"], sort=False):
        found = {row["measure"]: row for row in group.to_dict("records")}
        row = {"Benchmark": benchmark, "Videos": group.videos.iloc[0], "Method": method}
        for measure in measures:
            is_first = measure is measures[0]
            row[measure.label] = (
                _cell(found[measure.name], measure, is_first) if measure.name in found else ""
            )
            if is_first:
                p_value = found.get(measure.name, {}).get("p_value", np.nan)
                row["p"] = "" if np.isnan(p_value) else f"{p_value:.2g}"
        rows.append(row)
    return pd.DataFrame(rows)


def _cell(figure: dict[Any, Any], measure: Measure, with_interval: bool) -> str:
    value, low, high = (f"{figure[key]:z.{measure.digits}f}" for key in ("value", "low", "high"))
    return f"{value} ({low} to {high})" if with_interval and low != high else value


def _plot(figures: pd.DataFrame, measure: Measure) -> Figure:
    """A panel for each benchmark, with a dot and an interval for each method."""
    panels = list(figures[figures.measure == measure.name].groupby("benchmark", sort=False))
    heights = [len(rows) + 1 for _, rows in panels] or [1]
    figure = Figure((7, 0.8 + 0.25 * sum(heights)), layout="constrained")
    axes = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for panel, (benchmark, rows) in zip(axes, panels, strict=False):
        panel.hlines(range(len(rows)), rows.low, rows.high, color="tab:blue")
        panel.plot(rows.value, range(len(rows)), "o", color="tab:blue")
        panel.set_yticks(range(len(rows)), rows.method)
        panel.set_ylim(len(rows) - 0.5, -0.5)
        panel.set_title(str(benchmark), loc="left", size="medium", parse_math=False)
        panel.grid(axis="x", alpha=0.3)
    axes[-1].set_xlabel(measure.label)
    return figure
