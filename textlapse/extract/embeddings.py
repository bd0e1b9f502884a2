"""A video as CLIP vectors over time."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.core.arrays import Images, Vectors
from textlapse.extract import cache
from textlapse.extract.clip import MODEL, SIDE_PX, WIDTH, ClipEncoder, device_for, load_clip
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
    """A CLIP vector for each sampled picture of a video or a recording."""

    duration_s: float
    time_s: NDArray[np.float64]
    """When each picture was shown: rising, and not always evenly spaced."""
    vectors: Vectors

    @classmethod
    def of(cls, features: cache.Features) -> Self:
        """From the table in the cache."""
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

    def compute() -> cache.Features:
        clip = _ready_clip(device, source.duration_s)
        with progress.bar("Analyse", source.duration_s) as report:
            return _embed(source, clip, report, frames)

    return Embeddings.of(cache.cached(source.path, EXTRACTOR, compute, root=root))


def embed_recording(recording: Sequence[Source], device: str = "auto") -> Embeddings:
    """The embeddings of videos that play one after another, with one bar and one choice of device."""
    found = progress.mapped("Reading", _look_up, recording)
    parts = {number: Embeddings.of(features) for number, features in enumerate(found) if features}
    parts |= _embed_all({n: source for n, source in enumerate(recording) if n not in parts}, device)
    return Embeddings.join([parts[number] for number in range(len(recording))])


def duration_s(source: Source) -> float:
    """The video's length. Once it has been embedded, this needs no pass over the file."""
    features = _look_up(source)
    return float(features.facts["duration_s"] if features else source.duration_s)


def _look_up(source: Source) -> cache.Features | None:
    return cache.read(cache.entry_path(source.path, EXTRACTOR))


def _embed_all(sources: Mapping[int, Source], device: str) -> dict[int, Embeddings]:
    if not sources:
        return {}
    total_s = sum(progress.mapped("Reading", lambda source: source.duration_s, list(sources.values())))
    clip, parts, done_s = _ready_clip(device, total_s), {}, 0.0
    with progress.bar("Analyse", total_s) as report, progress.showing(False):

        def report_within(at_s: float) -> None:
            report(done_s + at_s)

        for number, source in sources.items():
            compute = partial(_embed, source, clip, report_within)
            parts[number] = Embeddings.of(cache.cached(source.path, EXTRACTOR, compute))
            done_s += source.duration_s
    return parts


def _ready_clip(device: str, footage_s: float) -> ClipEncoder:
    clip = load_clip(device_for(device, footage_s / _SAMPLING["every_s"]))
    # An empty batch loads the model, so that a first download comes, or fails, before any long work.
    clip.embed_images(np.empty((0, SIDE_PX, SIDE_PX, 3), np.uint8))
    return clip


def _embed(
    source: Source,
    clip: ClipEncoder,
    report: Callable[[float], object],
    frames: Iterable[Sample] | None = None,
) -> cache.Features:
    vectors = [np.empty((0, WIDTH), np.float32)]
    time_s: list[float] = []
    samples = sample(source) if frames is None else (stored for stored in frames)
    with closing(samples):
        while batch := list(islice(samples, _BATCH)):
            time_s += [at_s for at_s, _ in batch]
            vectors.append(_embed_changes(clip, [picture for _, picture in batch]))
            report(time_s[-1])
    return cache.Features(
        {"time_s": np.array(time_s, np.float64), "vector": np.concatenate(vectors)},
        {"duration_s": source.duration_s},
    )


def _embed_changes(clip: ClipEncoder, pictures: Sequence[Images]) -> Vectors:
    """A slide or a screen that stands still is embedded once."""
    changed = np.array([True, *(not np.array_equal(*pair) for pair in pairwise(pictures))])
    return np.asarray(clip.embed_images(np.stack(pictures)[changed])[np.cumsum(changed) - 1])
