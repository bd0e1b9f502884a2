"""CLIP on a CPU. Each tower is loaded when it is first used."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from textlapse.core.arrays import Images, Vectors
from textlapse.extract.clip.model import MODEL, WIDTH
from textlapse.extract.clip.tokenizer import ClipTokenizer
from textlapse.extract.runtime import Network

# Kernels are chosen by shape and round differently, so pictures always go in fours, and sentences alone.
_BATCH = 4


class OpenVinoClip:
    """A ClipEncoder with 8-bit weights."""

    def __init__(self) -> None:
        self._loading = threading.Lock()

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Sentences into unit vectors (n, 512)."""
        with self._loading:
            tokenize, tower = self._text_tower
        return _rows(tower.run(np.array([tokenize(text)]) for text in texts))

    def embed_images(self, images: Images) -> Vectors:
        """RGB pictures (n, 224, 224, 3) into unit vectors (n, 512)."""
        with self._loading:
            tower = self._image_tower
        batches = (images[at : at + _BATCH] for at in range(0, len(images), _BATCH))
        filled = (b if len(b) == _BATCH else np.resize(b, (_BATCH, *b.shape[1:])) for b in batches)
        return _rows(tower.run(filled))[: len(images)]

    @cached_property
    def _text_tower(self) -> tuple[ClipTokenizer, Network]:
        return ClipTokenizer(*MODEL.files("tokenizer.json")), Network(MODEL, "text", parallel=False)

    @cached_property
    def _image_tower(self) -> Network:
        return Network(MODEL, "image", parallel=True)


def _rows(parts: list[Vectors]) -> Vectors:
    return np.concatenate([np.empty((0, WIDTH), np.float32), *parts])
