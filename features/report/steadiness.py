"""Frames in a row laid over each other, which shows steadiness better than a figure does."""

import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

from features.evaluate.suites.steadiness import OVERLAID_FRAMES, OVERLAID_METHODS, overlay_path
from features.report.page import Page

_MOST_VIDEOS = 6


def section(page: Page) -> str:
    """The overlays of the first few videos."""
    rows = page.store.folder("evaluate") / "rows" / "steadiness.parquet"
    if not rows.exists():
        return ""
    videos = pd.read_parquet(rows).video.unique()[:_MOST_VIDEOS]
    figure = Figure((7, 2.3 * len(videos)), layout="constrained")
    grid = figure.subplots(len(videos), len(OVERLAID_METHODS), squeeze=False)
    for video, panels in zip(videos, grid, strict=True):
        for method, panel in zip(OVERLAID_METHODS, panels, strict=True):
            with Image.open(overlay_path(page.store, video, method)) as overlay:
                panel.imshow(overlay)
            panel.set_title(f"{video}: {method}", loc="left", size="small", parse_math=False)
            panel.set_axis_off()
    reading = (
        f"Each picture is the mean of {OVERLAID_FRAMES} output frames in a row. What is steady is sharp."
    )
    return "\n\n".join(["## Overlaid frames", reading, page.picture("overlays", "Overlaid frames", figure)])
