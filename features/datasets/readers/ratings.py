"""Videos with rated stretches: TVSum and YouTube Highlights."""

from collections import defaultdict
from itertools import groupby

import numpy as np
import pyarrow.parquet as pq

from features.datasets.readers.dataset import Dataset
from textlapse.errors import InputError
from textlapse.storage.text_files import read_text
from textlapse.video import probe

# The table holds each stream in four bits: q stands for (q / 15)^2 times the stream's largest value.
_LARGEST = {"appearance": 2.58, "motion": 1.60}


def tvsum(data: Dataset) -> None:
    """A line of the labels is one rater's score for every frame; runs of one score become spans."""
    raters = defaultdict(list)
    for video_id, _, line in _fields(data, "ydata-tvsum50-anno.tsv"):
        raters[video_id].append(line.split(","))
    for category, video_id, title, *_ in _fields(data, "ydata-tvsum50-info.tsv")[1:]:
        path = data.media(video_id)
        video = data.add_video(video_id, "", path, category=category, title=title)
        if not path:
            continue
        try:
            duration_s = probe(path).duration_s
        except InputError:
            continue  # The frames stage lists it, with the cause.
        for rater, scores in enumerate(raters[video_id]):
            frame_s, frame = duration_s / len(scores), 0
            for score, run in groupby(scores):
                start_s = frame * frame_s
                frame += len(list(run))
                span = {"start_s": start_s, "end_s": frame * frame_s}
                data.add("spans", video=video, **span, rating=float(score), rater=str(rater))


def _fields(data: Dataset, name: str) -> list[list[str]]:
    return [line.split("\t") for line in read_text(data.find(name)[0]).splitlines() if line.strip()]


def youtube_highlights(data: Dataset) -> None:
    """Clips overlap. Each is a span rated 1 for a highlight or 0, and a row of `given_streams`."""
    table = pq.read_table(data.find("i3d.parquet")[0]).to_pandas()
    values = {name: ((np.arange(16) / 15) ** 2 * top).astype(np.float16) for name, top in _LARGEST.items()}
    for video_id, clips in table.groupby("video_id"):
        first = clips.iloc[0]
        video = data.add_video(
            video_id, first.split, None, medium="table", category=first.domain, duration_s=clips.end_s.max()
        )
        for clip in clips.sort_values("start_s").itertuples():
            span = {"video": video, "start_s": clip.start_s, "end_s": clip.end_s}
            data.add("spans", **span, rating=float(clip.highlight))
            data.add("given_streams", **span, **{name: values[name][getattr(clip, name)] for name in values})
