"""Training the two-stream deep ranking network of Yao, Mei and Rui (2016)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch.nn import Parameter, ParameterList

from features.train.highlight.fusion import choose_weights
from features.train.loop import Session, descend, fit
from features.train.schedule import Schedule
from textlapse.core.arrays import Floats
from textlapse.score.highlight.clips import Rated
from textlapse.score.highlight.ranker import Head, Ranker

WIDTHS = (1000, 512, 256, 128, 64, 1)
DROPOUT = 0.5
STEPS_PER_EPOCH = 10
_VALIDATE_ONE_IN = 5
_PAIRS_PER_VIDEO = 256
_PAIRS_PER_BATCH = 256

Layers = list[tuple[Parameter, Parameter]]


def train(
    videos: Sequence[Rated], streams: Sequence[str], schedule: Schedule, seed: int
) -> tuple[Ranker, dict[str, list[float]]]:
    """The ranker, and each stream's validation loss after every epoch.

    One video in five is kept back, to stop the training and to choose the streams' weights.
    """
    validation = videos[::_VALIDATE_ONE_IN]
    training = [video for number, video in enumerate(videos) if number % _VALIDATE_ONE_IN] or videos
    fitted = {name: _fit(name, training, validation, schedule, seed) for name in streams}
    heads = {name: head for name, (head, _) in fitted.items()}
    scores = [
        np.column_stack([head.score(video.clips.streams[name]) for name, head in heads.items()])
        for video in validation
    ]
    fusion = choose_weights(heads, scores, validation, np.ones(len(validation)), evenness=0.1)
    return Ranker(heads, fusion), {name: losses for name, (_, losses) in fitted.items()}


def margin_loss(scores: torch.Tensor) -> torch.Tensor:
    """Each row scores a highlight and a worse segment of the same video."""
    return torch.relu(1 - scores[:, 0] + scores[:, 1]).mean()


def _fit(
    stream: str, training: Sequence[Rated], validation: Sequence[Rated], schedule: Schedule, seed: int
) -> tuple[Head, list[float]]:
    # Generators of its own keep a run repeatable beside others in the same process.
    random, generator = np.random.default_rng(seed), torch.Generator().manual_seed(seed)
    rows, pairs = _stacked(training, stream, random)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.01 * rows.std() + 1e-6
    inputs = torch.from_numpy((rows - mean) / spread)
    held_rows, held_pairs = _stacked(validation, stream, random)
    held_inputs = torch.from_numpy((held_rows - mean) / spread)

    layers = [
        (Parameter(torch.randn(ins, outs, generator=generator) / ins**0.5), Parameter(torch.zeros(outs)))
        for ins, outs in pairwise((rows.shape[1], *WIDTHS))
    ]
    network = ParameterList(tensor for layer in layers for tensor in layer)
    optimiser = torch.optim.Adam(network.parameters(), schedule.learning_rate, fused=True)

    def step(batch: np.ndarray) -> float:
        # A segment that is in several of the batch's pairs goes through the network once.
        segments, places = np.unique(batch, return_inverse=True)
        return descend(optimiser, margin_loss(_forward(layers, inputs[segments], generator)[places]))

    curve = fit(
        network,
        optimiser,
        lambda _: float(np.mean([*map(step, random.choice(pairs, (STEPS_PER_EPOCH, _PAIRS_PER_BATCH)))])),
        lambda _: float(margin_loss(_forward(layers, held_inputs)[held_pairs])),
        schedule,
        Session(seed),
    )

    # The standardising goes into the first layer.
    (matrix, bias), *rest = [(matrix.detach().numpy(), bias.detach().numpy()) for matrix, bias in layers]
    head = Head([(matrix / spread[:, None], bias - (mean / spread) @ matrix), *rest])
    return head.calibrated([video.clips.streams[stream] for video in training]), [loss for _, loss in curve]


def _forward(layers: Layers, rows: torch.Tensor, dropout: torch.Generator | None = None) -> torch.Tensor:
    for matrix, bias in layers[:-1]:
        rows = torch.addmm(bias, rows, matrix).relu()
        if dropout is not None:
            rows = rows * ((torch.rand(rows.shape, generator=dropout) >= DROPOUT) / (1 - DROPOUT))
    matrix, bias = layers[-1]
    return (rows @ matrix + bias)[:, 0]


def _stacked(videos: Sequence[Rated], stream: str, random: np.random.Generator) -> tuple[Floats, np.ndarray]:
    """Every video's rows in one table, and pairs of them that never span two videos."""
    firsts = np.cumsum([0, *(len(video.rating) for video in videos[:-1])])
    pairs = [
        video.pairs(_PAIRS_PER_VIDEO, random) + first for video, first in zip(videos, firsts, strict=True)
    ]
    rows = np.concatenate([video.clips.streams[stream] for video in videos]).astype(np.float32)
    return rows, np.concatenate(pairs)
