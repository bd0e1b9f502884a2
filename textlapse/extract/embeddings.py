"""A video as CLIP vectors over time."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.extract import cache
from textlapse.extract.clip import MODEL, SIDE_PX, Clip, Images, Vectors, load_clip
from textlapse.video import Source, sample_frames
from textlapse.video.index import NEAR_S

Sample = tuple[float, Images]

# The whole frame is squeezed into the square: a centre crop would lose 44% of a wide one.
_SAMPLING: dict[str, Any] = {"every_s": 1.0, "max_gap_s": NEAR_S, "size": (SIDE_PX, SIDE_PX)}
EXTRACTOR = cache.Extractor("embeddings", version=2, settings={"model": MODEL.name, **_SAMPLING})
# No more than `sample_frames` decodes ahead, so that decoding goes on while the model runs.
_BATCH = 48


@dataclass(frozen=True)
class Embeddings:
    duration_s: float
    time_s: NDArray[np.float64]
    """When each picture was shown: rising, and not always evenly spaced."""
    vectors: Vectors

    @classmethod
    def of(cls, features: cache.Features) -> Self:
        return cls(features.facts["duration_s"], features.columns["time_s"], features.columns["vector"])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Several videos as one recording, each starting where the one before ends."""
        *starts_s, duration_s = np.cumsum([0.0, *(part.duration_s for part in parts)])
        time_s = [part.time_s + start_s for part, start_s in zip(parts, starts_s, strict=True)]
        return cls(float(duration_s), np.concatenate(time_s), np.concatenate([p.vectors for p in parts]))


def sample(source: Source) -> Generator[Sample]:
    """The pictures that stand for a video, with their times."""
    return sample_frames(source, **_SAMPLING)


def embed_video(
    source: Source, device: str = "auto", *, root: Path | None = None, frames: Iterable[Sample] | None = None
) -> Embeddings:
    """The video's embeddings, from the cache (or the folder `root`) if they are there.

    `frames` saves decoding, and must be what `sample(source)` gives. It is read only on a miss.
    """
    return Embeddings.of(
        cache.cached(source.path, EXTRACTOR, lambda: _embed(source, device, frames), root=root)
    )


def duration_s(source: Source) -> float:
    """The video's length. Once it has been embedded, this needs no pass over the file."""
    features = cache.read(cache.entry_path(source.path, EXTRACTOR))
    return float(features.facts["duration_s"] if features else source.duration_s)


def _embed(source: Source, device: str, frames: Iterable[Sample] | None) -> cache.Features:
    clip = load_clip(device)
    # An empty batch loads the model, so that a first download comes, or fails, before any long work.
    vectors = [clip.embed_images(np.empty((0, SIDE_PX, SIDE_PX, 3), np.uint8))]
    time_s: list[float] = []
    samples = sample(source) if frames is None else (stored for stored in frames)
    with closing(samples), progress.bar("Analyse", source.duration_s) as report:
        while batch := list(islice(samples, _BATCH)):
            time_s += [at_s for at_s, _ in batch]
            vectors.append(_embed_changes(clip, [picture for _, picture in batch]))
            report(time_s[-1])
    return cache.Features(
        {"time_s": np.array(time_s, np.float64), "vector": np.concatenate(vectors)},
        {"duration_s": source.duration_s},
    )


def _embed_changes(clip: Clip, pictures: Sequence[Images]) -> Vectors:
    """A slide or a screen that stands still is embedded once."""
    changed = np.array([True, *(not np.array_equal(*pair) for pair in pairwise(pictures))])
    return np.asarray(clip.embed_images(np.stack(pictures)[changed])[np.cumsum(changed) - 1])
