"""The elbow plot of Bag of Topics, and a taste of what the virtual users write."""

import pandas as pd
from matplotlib.figure import Figure

from features.report.page import Page, table
from features.train.topics import posts_table

_POSTS_SHOWN = 2
_READING = """\
Distortion is the mean squared distance from a unit word vector to the centre of its topic. The dashed line
marks `topics.k`."""


def section(page: Page) -> str:
    """The elbow plot, and a few posts of each virtual user."""
    elbow = pd.read_csv(page.store.folder("metrics") / "elbow.csv")
    figure = Figure((7, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(elbow.k, elbow.distortion, "o-")
    axes.axvline(page.store.metrics("topics")["k"], color="0.5", linestyle="--")
    axes.set(xlabel="Topics, K", ylabel="Distortion", ylim=(0, None))

    shown = posts_table(page.store).groupby("interest").head(_POSTS_SHOWN)[["interest", "text"]]
    parts = ["## Topics", page.picture("elbow", "Elbow plot", figure), _READING]
    return "\n\n".join([*parts, table(shown.set_axis(["Virtual user", "Post"], axis=1))])
