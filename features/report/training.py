"""The loss curves of the stages vdan and agent."""

import pandas as pd
from matplotlib.figure import Figure

from features.report.page import Page

_COLUMNS = 4


def section(page: Page) -> str:
    """The loss curves of each run."""
    pictures = []
    for stage in ("vdan", "agent"):
        if len(curves := pd.read_csv(page.store.folder("metrics") / f"{stage}_curves.csv")):
            pictures.append(page.picture(f"{stage}-curves", f"Losses of the {stage} stage", _plot(curves)))
    note = "The weights of least validation loss are kept. An agent's loss is minus its reward."
    return "\n\n".join(["## Training VDAN and the agent", note, *pictures]) if pictures else ""


def _plot(curves: pd.DataFrame) -> Figure:
    runs = list(curves.groupby("run", sort=False))
    rows = -(-len(runs) // _COLUMNS)
    figure = Figure((8, 0.6 + 1.5 * rows), layout="constrained")
    for number, (name, curve) in enumerate(runs, 1):
        axes = figure.add_subplot(rows, _COLUMNS, number)
        for loss in ("training", "validation"):
            axes.plot(curve.epoch, curve[f"{loss}_loss"], ".-", label=loss if number == 1 else None)
        axes.set_title(str(name), size="medium", parse_math=False)
        axes.locator_params("x", integer=True, nbins=4)
    figure.supxlabel("Epoch", size="medium")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure
