"""The frozen backbones' vectors, from Parquet: pictures from the features stage, and texts from this one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from features.store import Store
from textlapse.core.arrays import Floats
from textlapse.errors import InputError
from textlapse.extract import cache
from textlapse.extract.embeddings import Embeddings
from textlapse.networks import text_backbones
from textlapse.networks.designs import VdanDesign
from textlapse.networks.inputs import Pictures, Sentence
from textlapse.score import clip, vdan
from textlapse.storage.folders import digest_of_json

STEPS = "steps"
"""In place of a backbone's name: sentences as the clip scorer embeds them."""

_SHARD_TEXTS = 500


@dataclass(frozen=True)
class Shard:
    """Texts whose vectors share a file."""

    backbone: str
    texts: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.backbone}-{digest_of_json(self.texts)[:16]}"

    def file(self, store: Store) -> Path:
        """Where its vectors lie."""
        return texts_folder(store) / f"{self.name}.parquet"

    def write(self, store: Store, device: str) -> None:
        """Embed the texts, and store their vectors."""
        if self.backbone == STEPS:
            vectors = np.stack([vdan.as_one(step) for step in clip.embed_steps(self.texts, device)])
        else:
            vectors = text_backbones.embed(self.backbone, self.texts, device)
        cache.write(self.file(store), cache.Features({"text": np.array(self.texts), "vector": vectors}))


def texts_folder(store: Store) -> Path:
    """Where the text backbones' vectors lie."""
    return store.folder("vdan") / "texts"


def shards(designs: Iterable[VdanDesign], sentences: Sequence[str]) -> Iterator[Shard]:
    """All that these designs need embedded of the sentences."""
    wanted = {STEPS: set(sentences)}
    for design in designs:
        wanted.setdefault(design.text, set()).update(*(vdan.tokens_of(design, text) for text in sentences))
    for backbone, texts in wanted.items():
        ordered = sorted(texts)
        yield from (
            Shard(backbone, tuple(ordered[at : at + _SHARD_TEXTS]))
            for at in range(0, len(ordered), _SHARD_TEXTS)
        )


@dataclass(frozen=True)
class Backbones:
    store: Store
    design: VdanDesign
    device: str

    def can_see(self, video: str) -> bool:
        """Only CLIP's vectors exist of a video that came as a table."""
        return self.design.picture == "clip" or self.store.rows("videos", video).medium.item() != "table"

    def pictures(self, videos: Sequence[str], embeddings: Embeddings) -> Pictures:
        """Of videos played one after another."""
        name, vectors = self.design.picture, embeddings.vectors
        if name != "clip":
            if name not in self.store.entries(videos[0]):
                raise InputError(f"params.yaml: the backbone {name} must also be in features.extractors.")
            vectors = np.concatenate([self.store.features(video, name).columns["vector"] for video in videos])
        return Pictures.of(embeddings, vectors, self.design.window_s)

    def sentences(self, steps: Sequence[str], in_clip: Sequence[Floats] | None = None) -> list[Sentence]:
        """`in_clip` is needed for steps that were not trained on."""
        in_clip = in_clip or [self._known(STEPS)[step][None] for step in steps]
        return vdan.sentences_of(self.design, steps, in_clip, self.embed)

    def embed(self, texts: Sequence[str]) -> Floats:
        known = self._known(self.design.text)
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, text_backbones.embed(self.design.text, new, self.device), strict=True))
        return np.stack([known[text] for text in texts])

    def _known(self, backbone: str) -> dict[str, Floats]:
        return _read(backbone, *sorted(texts_folder(self.store).glob(f"{backbone}-*.parquet")))


@lru_cache(4)
def _read(backbone: str, *files: Path) -> dict[str, Floats]:
    tables = [table.columns for table in map(cache.read, files) if table]
    return {
        str(text): row for table in tables for text, row in zip(table["text"], table["vector"], strict=True)
    }
