"""A video as CLIP vectors over time."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.extract import cache
from textlapse.extract.clip import MODEL, SIDE_PX, Images, Vectors, load_clip
from textlapse.video import Source, sample_frames

Sample = tuple[float, Images]

# The whole frame is squeezed into the square: a centre crop would lose 44% of a wide one.
_SAMPLING: dict[str, Any] = {"every_s": 1.0, "max_gap_s": 2.2, "size": (SIDE_PX, SIDE_PX)}
EXTRACTOR = cache.Extractor("embeddings", version=1, settings={"model": MODEL.name, **_SAMPLING})
_BATCH = 32


@dataclass(frozen=True)
class Embeddings:
    duration_s: float
    time_s: NDArray[np.float64]
    """When each picture was shown: rising, and not always evenly spaced."""
    vectors: Vectors

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Several videos as one recording, each starting where the one before ends."""
        *starts_s, duration_s = np.cumsum([0.0, *(part.duration_s for part in parts)])
        time_s = [part.time_s + start_s for part, start_s in zip(parts, starts_s, strict=True)]
        return cls(float(duration_s), np.concatenate(time_s), np.concatenate([p.vectors for p in parts]))


def sample(source: Source) -> Iterator[Sample]:
    """The pictures that stand for a video, with their times."""
    return sample_frames(source, **_SAMPLING)


def embed_video(
    source: Source, device: str = "auto", *, root: Path | None = None, frames: Iterable[Sample] | None = None
) -> Embeddings:
    """The video's embeddings, from the cache (or the folder `root`) if they are there.

    `frames` saves decoding, and must be what `sample(source)` gives. It is read only on a miss.
    """
    features = cache.cached(source.path, EXTRACTOR, lambda: _embed(source, device, frames), root=root)
    return Embeddings(features.facts["duration_s"], features.columns["time_s"], features.columns["vector"])


def duration_s(source: Source) -> float:
    """The video's length. Once it has been embedded, this needs no pass over the file."""
    features = cache.read(cache.entry_path(source.path, EXTRACTOR))
    return float(features.facts["duration_s"] if features else source.duration_s)


def _embed(source: Source, device: str, frames: Iterable[Sample] | None) -> cache.Features:
    length_s = float(source.duration_s)
    clip = load_clip(device)
    time_s: list[float] = []
    with _read_ahead(iter(sample(source) if frames is None else frames)) as samples:
        # An empty batch loads the model, so that a first download's bar comes before this one.
        vectors = [clip.embed_images(np.empty((0, SIDE_PX, SIDE_PX, 3), np.uint8))]
        with progress.bar("Analyse", length_s) as report:
            while batch := list(islice(samples, _BATCH)):
                time_s += [at_s for at_s, _ in batch]
                vectors.append(clip.embed_images(np.stack([picture for _, picture in batch])))
                report(time_s[-1])
    columns = {"time_s": np.array(time_s, np.float64), "vector": np.concatenate(vectors)}
    return cache.Features(columns, {"duration_s": length_s})


@contextmanager
def _read_ahead(samples: Iterator[Sample]) -> Iterator[Iterator[Sample]]:
    """Decode on another thread, up to two batches ahead. Leaving early waits for one picture at most."""
    decoder = ThreadPoolExecutor(1)

    def in_order() -> Iterator[Sample]:
        while (ready := ahead.popleft().result()) is not None:
            ahead.append(decoder.submit(next, samples, None))
            yield ready

    try:
        ahead = deque(decoder.submit(next, samples, None) for _ in range(2 * _BATCH))
        yield in_order()
    finally:
        decoder.shutdown(cancel_futures=True)
