"""Videos with timed sentences: YouCook2, COIN and Charades-STA."""

from collections import defaultdict

import numpy as np
import pyarrow.parquet as pq

from features.datasets.readers.dataset import Dataset, read_json
from textlapse.storage.text_files import read_text


def youcook2(data: Dataset) -> None:
    """Cooking videos, with a sentence for each step."""
    _database(data, "youcookii_annotations_trainval.json", "annotations", "sentence", "recipe_type")


def coin(data: Dataset) -> None:
    """Instructional videos, with a label for each step."""
    _database(data, "COIN.json", "annotation", "label", "class")


def _database(data: Dataset, name: str, steps: str, sentence: str, category: str) -> None:
    for video_id, entry in read_json(data.find(name)[0])["database"].items():
        video = data.add_video(
            video_id,
            entry["subset"],
            data.media(video_id),
            category=str(entry[category]),
            duration_s=entry["duration"],
        )
        for step in entry[steps]:
            start_s, end_s = step["segment"]
            data.add("spans", video=video, start_s=start_s, end_s=end_s, sentence=step[sentence])


def charades_sta(data: Dataset) -> None:
    """A table of CLIP embeddings, `clip_b32.parquet`, stands in for the videos that are absent."""
    splits = {}
    for path in data.find("charades_sta_*.txt"):
        for line in filter(str.strip, read_text(path).splitlines()):
            head, sentence = line.split("##", 1)
            video_id, start, end = head.split()
            splits[video_id] = path.stem.rpartition("_")[2]
            data.add(
                "spans", video=data.key(video_id), start_s=float(start), end_s=float(end), sentence=sentence
            )

    times_s = defaultdict(list)
    for path in data.find("clip_b32.parquet"):
        for row in pq.read_table(path).to_pandas().itertuples():
            if row.video_id in splits and not data.media(row.video_id):
                times_s[row.video_id].append(row.time_s)
                key = data.key(row.video_id)
                data.add("given_embeddings", video=key, time_s=row.time_s, embedding=row.embedding)

    for video_id, split in splits.items():
        if time_s := sorted(times_s[video_id]):
            step_s = float(np.median(np.diff(time_s))) if len(time_s) > 1 else 1.0
            data.add_video(video_id, split, None, medium="table", duration_s=time_s[-1] + step_s)
        else:
            data.add_video(video_id, split, data.media(video_id))
