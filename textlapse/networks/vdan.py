"""The Visually-guided Document Attention Network of Ramos et al., in its three variants.

A picture and a document become two unit vectors. The picture guides the attention over the sentences, so
the document's vector differs from one picture to the next.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from textlapse.core.arrays import Floats
from textlapse.networks.designs import SHARPNESS, VdanDesign

WIDTH = 128
HEADS = 8


class Output(NamedTuple):
    video: Tensor
    document: Tensor
    """Unit vectors, by picture."""
    attention: Tensor
    learned: Tensor
    """By picture and sentence: the weights, and the part of their logits that does not come from CLIP."""


class Vdan(nn.Module):
    def __init__(self, design: VdanDesign, picture_width: int, text_width: int) -> None:
        super().__init__()
        self.design = design
        self.widths = picture_width, text_width
        self.picture_scale, self.text_scale = Standardise(picture_width), Standardise(text_width)
        self.reader = (_CrossAttention if design.variant == "t" else _Hierarchy)(design, *self.widths)
        self.video_head = _head(picture_width, design.head_hidden)
        self.document_head = _head(self.reader.width, design.head_hidden)

    def sentences(self, tokens: Sequence[Floats]) -> Tensor:
        """A vector for each sentence, from its words' vectors or, for T, its own. No picture is needed."""
        padded = pad_sequence([torch.from_numpy(rows) for rows in tokens], batch_first=True)
        scaled = self.text_scale(padded.to(self.text_scale.mean.device))
        return self.reader.sentences(scaled, torch.tensor([len(rows) for rows in tokens]))

    def forward(
        self, pictures: Tensor, documents: Tensor, cosines: Tensor, lengths: Tensor | None = None
    ) -> Output:
        """`documents` is (pictures or 1, sentences, width), and `cosines` CLIP's for each sentence.

        `lengths` is for documents that are padded.
        """
        phi = self.picture_scale(pictures)
        prior = SHARPNESS * cosines if self.design.joint else torch.zeros_like(cosines)
        guide = phi if self.design.guided else torch.zeros_like(phi)
        pooled, attention, learned = self.reader(guide, documents, lengths, _masked(prior, lengths))
        video, document = normalize(self.video_head(phi)), normalize(self.document_head(pooled))
        return Output(video, document, attention, learned)


class UnpaddedSentences(nn.Module):
    """`Vdan.sentences` for sentences of one length, which is the form that can be converted."""

    def __init__(self, vdan: Vdan) -> None:
        super().__init__()
        self.vdan = vdan

    def forward(self, tokens: Tensor) -> Tensor:
        return self.vdan.reader.sentences(self.vdan.text_scale(tokens), None)


class Standardise(nn.Module):
    """Backbones differ in scale, and CLIP's vectors share one large component."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean, self.deviation = nn.Buffer(torch.zeros(width)), nn.Buffer(torch.ones(()))

    def adapt(self, rows: Floats) -> None:
        """Take the mean, and one deviation for all columns, from training rows."""
        self.mean.copy_(torch.from_numpy(rows.mean(axis=0)))
        self.deviation.fill_(max(float(np.sqrt(rows.var(axis=0).mean())), 1e-6))

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.deviation


class _Hierarchy(nn.Module):
    """S and M: a recurrent pass with attention over words, then one over sentences that starts from phi."""

    def __init__(self, design: VdanDesign, picture_width: int, text_width: int) -> None:
        super().__init__()
        hidden = design.sentence_hidden
        self.width = 2 * hidden
        self.words = _AttentiveGru(text_width, design.word_hidden, design.word_attention)
        self.document = _AttentiveGru(2 * design.word_hidden, hidden, design.sentence_attention)
        self.start = nn.Identity() if hidden == picture_width else nn.Linear(picture_width, hidden)
        if design.joint:
            nn.init.zeros_(self.document.context.weight)

    def sentences(self, words: Tensor, lengths: Tensor | None) -> Tensor:
        states, logits = self.words(words, lengths)
        return _pool(_masked(logits, lengths).softmax(-1), states)

    def forward(
        self, phi: Tensor, documents: Tensor, lengths: Tensor | None, prior: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        start = self.start(phi).expand(2, -1, -1).contiguous()
        states, learned = self.document(documents.expand(phi.shape[0], -1, -1), lengths, start)
        attention = (prior + learned).softmax(-1)
        return _pool(attention, states), attention, learned


class _AttentiveGru(nn.Module):
    def __init__(self, inputs: int, hidden: int, attention: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, hidden, batch_first=True, bidirectional=True)
        self.project = nn.Linear(2 * hidden, attention)
        self.context = nn.Linear(attention, 1, bias=False)

    def forward(
        self, rows: Tensor, lengths: Tensor | None, start: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The states, and their attention logits."""
        if lengths is None:
            states, _ = self.gru(rows, start)
        else:
            packed = pack_padded_sequence(rows, lengths, batch_first=True, enforce_sorted=False)
            states, _ = pad_packed_sequence(self.gru(packed, start)[0], True, total_length=rows.shape[1])
        return states, self.context(self.project(states).tanh())[..., 0]


class _CrossAttention(nn.Module):
    """T: phi is the one query, and the sentences are the keys and values."""

    def __init__(self, design: VdanDesign, picture_width: int, text_width: int) -> None:
        super().__init__()
        self.width = HEADS * -(-design.sentence_attention // HEADS)
        self.query = nn.Linear(picture_width, self.width)
        self.key_and_value = nn.Linear(text_width, 2 * self.width)
        self.mix = nn.Linear(self.width, self.width)
        if design.joint:
            nn.init.zeros_(self.query.weight)
            nn.init.zeros_(self.query.bias)

    def sentences(self, vectors: Tensor, lengths: Tensor | None) -> Tensor:
        return torch.as_tensor(self.key_and_value(vectors[:, 0]))

    def forward(
        self, phi: Tensor, documents: Tensor, lengths: Tensor | None, prior: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        query = self.query(phi).view(phi.shape[0], HEADS, -1)
        key, value = documents.view(*documents.shape[:2], 2, HEADS, -1).unbind(2)
        learned = torch.einsum("bhd,bkhd->bhk", query, key) / query.shape[-1] ** 0.5
        attention = (prior[:, None] + learned).softmax(-1)
        pooled = torch.einsum("bhk,bkhd->bhd", attention, value).flatten(1)
        return self.mix(pooled), attention.mean(1), learned.mean(1)


def _head(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, WIDTH), nn.BatchNorm1d(WIDTH)
    )


def _masked(logits: Tensor, lengths: Tensor | None) -> Tensor:
    if lengths is None:
        return logits
    padding = torch.arange(logits.shape[1]) >= lengths[:, None]
    return logits.masked_fill(padding.to(logits.device), -torch.inf)


def _pool(attention: Tensor, states: Tensor) -> Tensor:
    return torch.einsum("bk,bkd->bd", attention, states)
