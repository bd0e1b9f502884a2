"""The product's encoders for the fit, with each sentence embedded once, in this run or an earlier one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from features.train.scorer.records import Encoders, Example
from textlapse.core.arrays import Floats
from textlapse.extract import cache
from textlapse.extract.clip import prompt_vectors
from textlapse.extract.speech.sentence_encoder import embed_passages, embed_sentences
from textlapse.score import clip
from textlapse.score.locate import CARD_PROMPTS, passages


class Kept:
    """An encoder that keeps its vectors in a file. Each is made alone, so no batch can change its digits."""

    def __init__(self, file: Path, embed: Callable[[str], Floats]) -> None:
        self._file, self._embed = file, embed
        self._stored: dict[str, Floats] = {}
        if table := cache.read(file):
            self._stored.update(zip(table.columns["text"].tolist(), table.columns["vector"], strict=True))
        self._used: dict[str, Floats] = {}

    def __call__(self, text: str) -> Floats:
        if text not in self._used:
            self._used[text] = self._stored[text] if text in self._stored else self._embed(text)
        return self._used[text]

    def save(self) -> None:
        """Keep only what this run asked for, so that the file does not depend on its past."""
        if texts := sorted(self._used):
            vectors = np.stack([self._used[text] for text in texts])
            cache.write(self._file, cache.Features({"text": np.array(texts), "vector": vectors}))


@contextmanager
def encoders(folder: Path, examples: Iterable[Example], device: str) -> Iterator[Encoders]:
    """The steps' vectors are kept in `folder`, and each narration's in the command's cache."""
    seen = Kept(folder / "pictures.parquet", lambda text: clip.embed_steps([text], device)[0][0])
    heard = Kept(folder / "speech.parquet", lambda text: embed_sentences([text])[0])
    said: dict[str, Floats] = {}
    for texts in (passages(example.lines) for example in examples if example.lines):
        said.update(zip(texts, embed_passages(texts), strict=True))

    def for_pictures(texts: Sequence[str]) -> Floats:
        return np.array([seen(text) for text in texts])

    def for_speech(texts: Sequence[str]) -> Floats:
        return np.array([said[text] if text in said else heard(text) for text in texts])

    yield Encoders(
        for_pictures, for_speech, clip.neutral_vectors(device), prompt_vectors(CARD_PROMPTS, device)
    )
    seen.save()
    heard.save()
