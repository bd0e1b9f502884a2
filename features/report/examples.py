"""An example video for each style, all from one labelled video that no method was trained on."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from features import code
from features.batch.jobs import BatchJob
from features.datasets.tables import SCORER_ONLY
from features.report.page import Page, plain
from features.store import Store
from textlapse.core.spans import union

_FILE_OPTIONS = ("text_file", "posts", "weights")


def jobs(store: Store, examples: Mapping[str, Mapping[str, Any]], device: str) -> list[BatchJob]:
    """Each example's options go to `textlapse.make`, with the video's sentences unless `text` is null."""
    spans = store.table("spans").dropna(subset="sentence").sort_values("start_s", kind="stable")
    videos = store.videos().query(f"medium == 'video' and split != 'train' and layout != {SCORER_ONLY!r}")
    for name in videos.video[videos.video.isin(spans.video)][:1]:
        shared = {"text": "\n".join(spans.sentence[spans.video == name]), "device": device}
        video, folder, digest = store.file(name).path, store.folder("report"), code.digest("textlapse")
        return [
            BatchJob(name, video, folder / f"{title}.mp4", _with_paths(shared | dict(options), store), digest)
            for title, options in examples.items()
        ]
    return []


def _with_paths(options: dict[str, Any], store: Store) -> dict[str, Any]:
    return options | {name: store.root / options[name] for name in _FILE_OPTIONS if name in options}


def section(page: Page) -> str:
    """Links to the examples, and their speed over time."""
    if not page.examples:
        return ""
    video = page.examples[0].name
    links = [f"- [{plain(job.output.stem)}]({job.output.name})" for job in page.examples]
    curve = page.picture("examples", "Speed over the example video", _plot(page, video))
    return "\n\n".join(["## Examples", f"Made from {plain(video)}.", "\n".join(links), curve])


def _plot(page: Page, video: str) -> Figure:
    figure = Figure((7, 2.6), layout="constrained")
    axes = figure.subplots()
    spans = page.store.rows("spans", video).dropna(subset="sentence")
    for number, (start_s, end_s) in enumerate(union(spans[["start_s", "end_s"]].to_numpy().tolist())):
        axes.axvspan(start_s, end_s, color="0.9", label=None if number else "labelled")
    for job in page.examples:
        segments = job.segments()
        time_s = [edge_s for part in segments for edge_s in (part.start, part.end, part.end)]
        speed = [value for part in segments for value in (part.speed, part.speed, part.speed)]
        # A cut breaks the line.
        for index, (part, following) in enumerate(pairwise(segments)):
            if following.start > part.end + 1e-6:
                speed[3 * index + 2] = np.nan
        axes.plot(time_s, speed, label=job.output.stem)
    axes.set(xlabel="Source time, s", ylabel="Speed", yscale="log", xmargin=0)
    axes.yaxis.set_major_formatter("{x:g}x")
    figure.legend(loc="outside right upper", frameon=False)
    return figure
