"""What the highlight rankers learnt, and how their scores follow the ratings of a video."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from features.report.page import Page
from features.train.highlight.examples import ratings
from features.train.highlight.scored import Scored, scored_videos
from textlapse.score.highlight.clips import percentiles


def section(page: Page) -> str:
    """The deep ranker's losses, and one test video's scores."""
    losses = pd.read_parquet(page.store.folder("highlights") / "losses.parquet")
    if losses.empty:
        return ""
    parts = [
        "## Training the highlight rankers",
        page.picture("deep-ranking", "The deep network's validation loss", _losses(losses)),
    ]
    if video := next((video for video in scored_videos(page.store) if video.has_pictures), None):
        parts.append(
            page.picture("highlight-scores", "Scores and ratings of a test video", _curves(page, video))
        )
    return "\n\n".join(parts)


def _losses(losses: pd.DataFrame) -> Figure:
    datasets = list(losses.groupby("dataset"))
    figure = Figure((7, 2.6), layout="constrained")
    panels = figure.subplots(1, len(datasets), sharey=True, squeeze=False)[0]
    for panel, (dataset, rows) in zip(panels, datasets, strict=True):
        for colour, (stream, of_stream) in enumerate(rows.groupby("stream")):
            for number, (_, curve) in enumerate(of_stream.groupby("fold")):
                panel.plot(curve.check, curve.loss, color=f"C{colour}", label=None if number else stream)
        panel.set_title(str(dataset), loc="left", size="medium", parse_math=False)
        panel.set_xlabel("Check (a line for each fold)")
    panels[0].set_ylabel("Margin loss")
    panels[0].legend(frameon=False)
    return figure


def _curves(page: Page, video: Scored) -> Figure:
    figure = Figure((7, 2.6), layout="constrained")
    axes = figure.subplots()
    rating = np.mean(ratings(page.store, video.name, video.time_s), axis=0)
    axes.fill_between(video.time_s, percentiles(rating), color="0.85", label="rating")
    for method in ("deep", "highlight"):
        axes.plot(video.time_s, percentiles(video.scores[method]), label=method)
    axes.set(xlabel="Source time, s", ylabel="Rank in the video", xmargin=0)
    axes.set_title(video.name, loc="left", size="medium", parse_math=False)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
