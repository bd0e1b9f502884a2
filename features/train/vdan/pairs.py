"""Training VDAN on pairs of a picture and a document that does or does not describe it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cosine_embedding_loss, softplus

from features.train.loop import Curve, Session, descend, fit
from features.train.schedule import Schedule
from textlapse.extract import devices
from textlapse.networks.designs import SHARPNESS, VdanDesign
from textlapse.networks.inputs import Pictures, Sentence
from textlapse.networks.vdan import Output, Vdan

BATCH = 64
FEWEST_ITEMS = 3
"""A negative document takes the sentences of two other items."""
_ITEM_CORE_S = 0.001


@dataclass(frozen=True)
class Item:
    """A captioned clip or photograph, or one timed sentence of a longer video."""

    pictures: Pictures
    described: NDArray[np.bool_]
    """Which samples the sentences are about."""
    sentences: Sequence[Sentence]
    dataset: str = ""
    """A document's other sentences come from items of the same data set, if the batch has enough."""


class Batch(NamedTuple):
    """The first half of the rows are positive pairs. The second half has the same pictures, in negatives."""

    phi: NDArray[np.float32]
    frames: NDArray[np.float32]
    sentences: list[Sentence]
    owner: NDArray[np.intp]
    """For each sentence, the index of its item."""
    documents: NDArray[np.intp]
    """By row, indices into the sentences, padded with -1."""


def train_vdan(
    design: VdanDesign,
    train: Sequence[Item],
    held_out: Sequence[Item],
    captions: int,
    schedule: Schedule,
    session: Session,
) -> tuple[Vdan, Curve]:
    """An item puts up to `captions` of its sentences into a document.

    If the GPU fails, the CPU goes on from the session's checkpoint.
    """
    least_epochs = min(schedule.epochs, schedule.patience)
    return devices.run_on(
        devices.choose(session.device, len(train) * least_epochs * _ITEM_CORE_S),
        lambda place: _train(design, train, held_out, captions, schedule, replace(session, device=place)),
    )


def _train(
    design: VdanDesign,
    train: Sequence[Item],
    held_out: Sequence[Item],
    captions: int,
    schedule: Schedule,
    session: Session,
) -> tuple[Vdan, Curve]:
    torch.manual_seed(session.seed)
    phi = np.stack([item.pictures.phi[item.described.argmax()] for item in train])
    tokens = np.concatenate([item.sentences[0].tokens for item in train])
    vdan = Vdan(design, phi.shape[1], tokens.shape[1])
    vdan.picture_scale.adapt(phi)
    vdan.text_scale.adapt(tokens)
    vdan.to(session.torch_device)
    optimiser = torch.optim.AdamW(
        vdan.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay
    )

    def epoch(random: np.random.Generator) -> float:
        losses = [descend(optimiser, loss(vdan, batch)) for batch in batches(train, captions, random)]
        return float(np.mean(losses))

    def validate(random: np.random.Generator) -> float:
        return float(np.mean([loss(vdan, batch).item() for batch in batches(held_out, captions, random)]))

    return vdan, fit(vdan, optimiser, epoch, validate, schedule, session)


def batches(items: Sequence[Item], captions: int, random: np.random.Generator) -> list[Batch]:
    """One epoch's batches, in random order."""
    groups = np.array_split(random.permutation(len(items)), -(-len(items) // BATCH))
    return [_batch([items[index] for index in group], captions, random) for group in groups]


def _batch(items: Sequence[Item], captions: int, random: np.random.Generator) -> Batch:
    """The other items of a document come from the same batch, so that each sentence is encoded once."""
    samples = [random.choice(np.flatnonzero(item.described)) for item in items]
    chosen = [
        (number, item.sentences[index])
        for number, item in enumerate(items)
        for index in random.permutation(len(item.sentences))[:captions]
    ]
    owner, count = np.array([number for number, _ in chosen]), len(items)
    dataset = np.array([item.dataset for item in items])
    documents = np.full((2 * count, 2 * captions), -1)
    for own in range(count):
        others = (own + 1 + random.permutation(count - 1)) % count
        if len(alike := others[dataset[others] == dataset[own]]) >= FEWEST_ITEMS - 1:
            others = alike
        for row, (one, other) in ((own, (own, others[0])), (count + own, others[-2:])):
            members = random.permutation(np.flatnonzero((owner == one) | (owner == other)))
            documents[row, : len(members)] = members
    shown = list(zip(items, samples, strict=True)) * 2
    return Batch(
        np.stack([item.pictures.phi[sample] for item, sample in shown]),
        np.stack([item.pictures.clip.vectors[sample] for item, sample in shown]),
        [sentence for _, sentence in chosen],
        owner,
        documents,
    )


def loss(vdan: Vdan, batch: Batch) -> Tensor:
    """The paper's cosine embedding loss, and in a joint design one that teaches the attention directly."""
    output, cosines = _run(vdan, batch, vdan.sentences([sentence.tokens for sentence in batch.sentences]))
    count = len(batch.phi) // 2
    sign = cosines.new_tensor([1] * count + [-1] * count)
    total = cosine_embedding_loss(output.video, output.document, sign)
    if not vdan.design.joint:
        return total
    # Each sentence should rank its own picture above those of the other documents that it is in, and
    # each picture its own sentences above the rest. The first is what finds a step in a video.
    present = batch.documents >= 0
    logits = (SHARPNESS * cosines + output.learned)[cosines.new_tensor(present, dtype=torch.bool)]
    sentence, picture = batch.documents[present], np.nonzero(present)[0] % count
    own = batch.owner[sentence] == picture
    for group in (sentence, picture):
        right, wrong = np.nonzero(group[own, None] == group[~own])
        total = (
            total + softplus(logits[np.flatnonzero(~own)[wrong]] - logits[np.flatnonzero(own)[right]]).mean()
        )
    return total


@torch.no_grad()
def reciprocal_rank(vdan: Vdan, items: Sequence[Item], captions: int, seed: int) -> float:
    """The mean of 1 / rank of a picture's own captions, by the paper's relevance, among a batch's items."""
    ranks = []
    for batch in batches(items, captions, np.random.default_rng(seed)):
        count = len(batch.phi) // 2
        vectors = vdan.sentences([sentence.tokens for sentence in batch.sentences])
        relevance = np.empty((count, count))
        for item in range(count):
            documents = np.tile(np.flatnonzero(batch.owner == item), (count, 1))
            alone = batch._replace(phi=batch.phi[:count], frames=batch.frames[:count], documents=documents)
            output, _ = _run(vdan, alone, vectors)
            relevance[:, item] = (output.video * output.document).sum(-1)
        ranks += (relevance >= np.diag(relevance)[:, None]).sum(axis=1).tolist()
    return float(np.mean(1 / np.array(ranks)))


def _run(vdan: Vdan, batch: Batch, vectors: Tensor) -> tuple[Output, Tensor]:
    in_clip = np.stack([sentence.clip for sentence in batch.sentences], axis=1)
    cosines = vectors.new_tensor(np.take_along_axis(batch.frames @ in_clip, batch.documents, axis=1))
    lengths = torch.from_numpy((batch.documents >= 0).sum(axis=1))
    return vdan(vectors.new_tensor(batch.phi), vectors[batch.documents], cosines, lengths), cosines
