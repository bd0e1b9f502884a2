"""The score of the baseline that looks for faces."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from features.evaluate.baselines.faces import face_score
from features.video import Video
from textlapse.extract import cache, embeddings
from textlapse.video import probe

EXTRACTOR = cache.Extractor("faces", 2, {**embeddings.EXTRACTOR.settings, "model": "LBP cascade"})


def wanted(video: Video) -> bool:
    return video.medium == "video" and video.layout in ("msrvtt", "own")


def extract(video: Video, frames: Iterator[embeddings.Sample], device: str, root: Path) -> None:
    def compute() -> cache.Features:
        width, height = probe(video.path).size
        time_s, score = np.array([(at_s, face_score(picture, width / height)) for at_s, picture in frames]).T
        return cache.Features({"time_s": time_s.copy(), "score": score.copy()})

    cache.cached(video.path, EXTRACTOR, compute, root=root)
