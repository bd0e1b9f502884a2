"""Fitting one network by stochastic gradient descent. The same batches always give the same weights."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch

from features.train import loop
from features.train.scorer.recipe import Design
from textlapse.core.arrays import Floats
from textlapse.score.locate.model import Network, forward

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
Batch = tuple[Floats, Floats]


def descend(batches: Sequence[Batch], loss: Loss, design: Design, seed: int) -> Network:
    """AdamW under a one-cycle schedule. The batches' features are standardised in place."""
    random = np.random.default_rng(seed)
    sample = np.concatenate([features.reshape(-1, features.shape[-1])[::7] for features, _ in batches])
    moments = {"mean": sample.mean(axis=0, dtype=float), "scale": sample.std(axis=0, dtype=float) + 1e-4}
    scaling = {name: value.astype(np.float32) for name, value in moments.items()}
    for features, _ in batches:
        features[...] = Network(scaling).standardised(features)

    count, width, blocks = sample.shape[1], design.width, design.blocks
    start = {
        "input": random.normal(0, 0.5 / count**0.5, (count, width)),
        "input_bias": np.full(width, 0.1),
        "taps": random.normal(0, 0.3 / width**0.5, (blocks, 3, width, width)),
        "taps_bias": np.zeros((blocks, width)),
        "output": random.normal(0, 0.3 / width**0.5, width),
        "output_bias": np.zeros(1),
    }
    tensors = {name: torch.tensor(v, dtype=torch.float32, requires_grad=True) for name, v in start.items()}
    optimiser = torch.optim.AdamW(tensors.values(), weight_decay=design.weight_decay, fused=True)
    updates = design.epochs * len(batches)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, design.learning_rate, updates, pct_start=0.15)
    for _ in range(design.epochs):
        for index in random.permutation(len(batches)):
            inputs, targets = map(torch.from_numpy, batches[index])
            loop.descend(optimiser, loss(forward(tensors, inputs), targets), max_norm=1.0)
            rates.step()
    return Network(scaling | {name: tensor.detach().numpy() for name, tensor in tensors.items()})


def moment_loss(logits: torch.Tensor, during: torch.Tensor) -> torch.Tensor:
    """The cross-entropy of a softmax over time against a moment drawn evenly from the step's spans."""
    return -((logits.log_softmax(dim=1) * during).sum(dim=1) / during.sum(dim=1)).mean()


def extent_loss(logits: torch.Tensor, during: torch.Tensor) -> torch.Tensor:
    """Binary cross-entropy by cell, which makes a probability, and `moment_loss`, which sharpens its peak.

    A longer recording has more cells but not much more to teach, so their sum is divided by its root.
    """
    by_cell = torch.nn.functional.binary_cross_entropy_with_logits(logits, during)
    return by_cell * math.sqrt(during.shape[1]) + moment_loss(logits, during)


def step_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Binary cross-entropy. A target is a label and a weight."""
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[:, 0], targets[:, 1])
