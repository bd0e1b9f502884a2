"""Regions with a box, a confidence and words: the whole of each sampled frame, and its salient parts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.core.arrays import Floats, Images
from textlapse.extract import cache, embeddings
from textlapse.extract.clip import SIDE_PX, device_for, load_clip
from textlapse.extract.embeddings import Embeddings, Sample
from textlapse.extract.regions import nouns, saliency
from textlapse.storage.folders import digest_of_json
from textlapse.video import Source

WORDS = 6
EXTRACTOR = cache.Extractor(
    "regions", 2, {**embeddings.EXTRACTOR.settings, "nouns": digest_of_json(nouns.NOUNS), "words": WORDS}
)

_SHARPNESS = 40.0
_LEAST_PROBABILITY = 0.015
_SALIENT_ABOVE = 150
_MOST_BOXES = 2
# Of the frame's side. A smaller crop has too few pixels to name, and a larger one repeats the whole frame.
_BOX_SIDES = (0.45, 0.75)
_WHOLE = np.array([0, 0, 1, 1], np.float32)
_BATCH = 48


@dataclass(frozen=True)
class Regions:
    """One row for each region. Every sample has at least one."""

    sample: NDArray[np.int64]
    """An index into the recording's embeddings."""
    box: Floats
    """Left, top, right and bottom, from 0 to 1."""
    confidence: Floats
    """The probability that the region's name is among its words."""
    words: NDArray[np.str_]
    """WORDS nouns, likeliest first. Those too unlikely to count are empty."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Several videos as one recording."""
        firsts = np.cumsum([0, *(part.sample.max() + 1 for part in parts)])
        samples = [part.sample + first for part, first in zip(parts, firsts, strict=False)]
        others = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)[1:])
        return cls(np.concatenate(samples), *others)

    @classmethod
    def of(cls, features: cache.Features) -> Self:
        """From the table in the cache."""
        return cls(*(features.columns[field.name] for field in fields(cls)))

    def attention(self, maps: saliency.Map) -> Floats:
        """Each region's mean saliency, from 0 to 1."""
        boxes = zip(self.sample.tolist(), self.box, strict=True)
        return np.array([saliency.inside(maps[sample], box).mean() / 255 for sample, box in boxes])


def describe_video(
    source: Source, device: str = "auto", *, root: Path | None = None, frames: Iterable[Sample] | None = None
) -> Regions:
    """The video's regions. `root` and `frames` are as for `embed_video`.

    On a miss the embeddings and the saliency maps are cached too, from the same decode.
    """
    return Regions.of(
        cache.cached(source.path, EXTRACTOR, lambda: _describe(source, device, root, frames), root=root)
    )


def whole_frames(whole: Embeddings, device: str = "auto") -> Regions:
    """One region for each sample, which needs no pictures."""
    count = len(whole.time_s)
    return _named(np.arange(count), np.tile(_WHOLE, (count, 1)), whole.vectors, device)


def salient_boxes(heat: saliency.Map) -> list[Floats]:
    """A box round each of the chief bright patches of a map."""
    import cv2

    count, labels, patches, _ = cv2.connectedComponentsWithStats((heat > _SALIENT_ABOVE).astype(np.uint8))
    mass = np.bincount(labels.ravel(), heat.ravel(), count)[1:]
    boxes: list[Floats] = []
    for patch in patches[1:][np.argsort(-mass, kind="stable"), :4] / saliency.MAP_PX:
        size = np.clip(1.2 * patch[2:], *_BOX_SIDES)
        centre = np.clip(patch[:2] + patch[2:] / 2, size / 2, 1 - size / 2)
        if not any((box[:2] < centre).all() and (centre < box[2:]).all() for box in boxes):
            boxes.append(np.concatenate([centre - size / 2, centre + size / 2], dtype=np.float32))
    return boxes[:_MOST_BOXES]


def _describe(
    source: Source, device: str, root: Path | None, frames: Iterable[Sample] | None
) -> cache.Features:
    maps: list[tuple[float, saliency.Map]] = []
    parts: list[Regions] = []
    clip = load_clip(device_for(device, source.duration_s))

    def watched(samples: Iterator[Sample]) -> Iterator[Sample]:
        while batch := list(islice(samples, _BATCH)):
            first = len(maps)
            maps.extend((at_s, saliency.saliency_map(picture)) for at_s, picture in batch)
            found = [(n, box) for n in range(first, len(maps)) for box in salient_boxes(maps[n][1])]
            if found:
                crops = np.stack([_crop(batch[n - first][1], box) for n, box in found])
                sample, box = map(np.array, zip(*found, strict=True))
                parts.append(_named(sample, box, clip.embed_images(crops), device))
            yield from batch

    with closing(embeddings.sample(source) if frames is None else (stored for stored in frames)) as samples:
        passing = watched(samples)
        whole = embeddings.embed_video(source, device, root=root, frames=passing)
        # Embeddings that came from the cache have left the frames unread.
        with progress.bar("Regions", source.duration_s) as report:
            for at_s, _ in passing:
                report(at_s)
    cache.cached(source.path, saliency.EXTRACTOR, lambda: saliency.table(maps), root=root)

    parts.insert(0, whole_frames(whole, device))
    columns = {name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])}
    order = np.argsort(columns["sample"], kind="stable")
    columns["time_s"] = whole.time_s[columns["sample"]]
    return cache.Features({name: values[order] for name, values in columns.items()})


def _crop(picture: Images, box: Floats) -> Images:
    import cv2

    enlarged = cv2.resize(saliency.inside(picture, box), (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_CUBIC)
    return np.asarray(enlarged, np.uint8)


def _named(sample: NDArray[np.int64], box: Floats, vectors: Floats, device: str) -> Regions:
    words, confidence = [], []
    for naming in nouns.namings(vectors, nouns.directions(nouns.NOUNS, device), _SHARPNESS):
        best = np.argsort(-naming, axis=1)[:, :WORDS]
        probability = np.take_along_axis(naming, best, axis=1)
        likely = probability >= _LEAST_PROBABILITY
        words.append(np.where(likely, np.array(nouns.NOUNS)[best], ""))
        confidence.append(np.sum(probability * likely, axis=1))
    return Regions(sample, box, np.concatenate(confidence), np.concatenate(words))
