"""Sentences as unit vectors that lie close when they mean the same, by all-MiniLM-L6-v2."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from tokenizers import Tokenizer

from textlapse.core.arrays import Vectors
from textlapse.extract.cache import Features
from textlapse.extract.models import Conversion
from textlapse.extract.runtime import Network
from textlapse.storage.folders import digest_of_json, features_folder
from textlapse.storage.parquet import kept

MODEL = Conversion(
    name="all-minilm-l6-v2-1",
    # The ONNX export of sentence-transformers/all-MiniLM-L6-v2, which converts without torch.
    repo="Xenova/all-MiniLM-L6-v2",
    filename="onnx/model.onnx",
    converter="textlapse.extract.speech.convert_sentence_encoder",
)
_BATCH = 16


def embed_sentences(texts: Sequence[str]) -> Vectors:
    """At least one sentence into (n, 384). The model reads the first 128 tokens of each."""
    tokenizer, network = _load()
    # Sentences of like length share a batch, which then needs little padding.
    order = np.argsort([len(text) for text in texts], kind="stable")
    encodable = [texts[n].encode(errors="replace").decode() for n in order]
    batches = (tokenizer.encode_batch(encodable[at : at + _BATCH]) for at in range(0, len(texts), _BATCH))
    sums = np.concatenate(network.run(np.array([text.ids for text in batch]) for batch in batches))
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))[np.argsort(order)]


def embed_passages(texts: Sequence[str]) -> Vectors:
    """`embed_sentences` for a whole transcript, kept in the feature cache."""
    entry = features_folder() / "meaning" / f"{digest_of_json([MODEL.name, texts])}.parquet"
    return kept(entry, lambda: Features({"vector": embed_sentences(texts)})).columns["vector"]


@cache
def _load() -> tuple[Tokenizer, Network]:
    tokenizer = Tokenizer.from_file(str(*MODEL.files("tokenizer.json")))
    tokenizer.enable_truncation(128)
    tokenizer.enable_padding()
    return tokenizer, Network(MODEL, "sentence", parallel=False)
