"""Frozen text networks for VDAN: CLIP's text tower, spaCy's vectors in place of GloVe, or BERT."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from textlapse.core.arrays import Vectors
from textlapse.extract import devices
from textlapse.extract.clip import load_clip
from textlapse.networks.picture_backbones import transformers_folder

_BERT = "google-bert/bert-base-uncased"
_MOST_WORDS = 20
_BATCH = 32
_SENTENCE_CORE_S = 0.02


def words(sentence: str) -> list[str]:
    """As VDAN-S and VDAN-M read a sentence: in lower case, and cut to the paper's 20 words."""
    return re.findall(r"\w+(?:'\w+)?", sentence.lower())[:_MOST_WORDS] or [sentence]


def embed(name: str, texts: Sequence[str], device: str = "auto") -> Vectors:
    """A vector for each word or sentence."""
    if name == "clip":
        return load_clip(device).embed_texts(texts)
    if name == "spacy":
        from textlapse.text import language_model

        return np.array([language_model.load().make_doc(text).vector for text in texts], np.float32)
    chosen = devices.choose(device, len(texts) * _SENTENCE_CORE_S)
    return devices.run_on(chosen, lambda place: _by_bert(texts, place))


def _by_bert(texts: Sequence[str], place: str) -> Vectors:
    import torch

    tokenizer, bert = _bert(place)
    vectors = []
    for at in range(0, len(texts), _BATCH):
        ids = tokenizer(list(texts[at : at + _BATCH]), padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            states, mask = bert(**ids.to(bert.device))[0], ids["attention_mask"][..., None]
            vectors.append(((states * mask).sum(1) / mask.sum(1)).cpu().numpy())
    return np.concatenate(vectors)


@cache
def _bert(place: str) -> tuple[Any, Any]:
    folder = transformers_folder(_BERT, "tokenizer.json", "tokenizer_config.json")
    from transformers import AutoModel, AutoTokenizer

    return AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).eval().to(place)
