"""The training loop that every network shares: seeded, stopped on validation loss, and resumable."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from features.train.schedule import Schedule
from textlapse.errors import InputError
from textlapse.extract import devices
from textlapse.networks.designs import FORMAT_VERSION
from textlapse.networks.tensors import arrays_of, restore, with_prefix
from textlapse.storage import weights

Curve = list[tuple[float, float]]
"""The training and the validation loss of each epoch."""


@dataclass(frozen=True)
class Session:
    """What a training run needs besides its data and its schedule."""

    seed: int = 0
    device: str = "auto"
    checkpoint: Path | None = None
    """Written after every epoch, and resumed from if it exists. Name it after the data and the settings."""

    @property
    def torch_device(self) -> str:
        """Where work runs that is too small to repay a GPU's start. A large network chooses beforehand."""
        return devices.run_on(devices.choose(self.device, core_s=0), lambda place: place)


def fit(
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    train: Callable[[np.random.Generator], float],
    validate: Callable[[np.random.Generator], float],
    schedule: Schedule,
    session: Session,
) -> Curve:
    """Run `train` for an epoch at a time, and leave `model` on the CPU at its least validation loss."""
    curve: Curve = []
    best = arrays_of(model)
    if session.checkpoint and session.checkpoint.exists():
        curve, best = _resume(session.checkpoint, model, optimiser)
    while len(curve) < schedule.epochs and _epochs_since_best(curve) < schedule.patience:
        # Seeded by epoch, so that a resumed run goes just as an unbroken one does.
        random = np.random.default_rng([session.seed, 1 + len(curve)])
        torch.manual_seed(int(random.integers(1 << 31)))
        model.train()
        loss = train(random)
        model.eval()
        with torch.no_grad():
            curve.append((loss, validate(np.random.default_rng([session.seed, 0]))))
        if _epochs_since_best(curve) == 0:
            best = arrays_of(model)
        if session.checkpoint:
            _save(session.checkpoint, model, optimiser, curve, best)
    restore(model.cpu().eval(), best)
    return curve


def descend(optimiser: torch.optim.Optimizer, loss: torch.Tensor, max_norm: float | None = None) -> float:
    """Take one step, with the gradient clipped to `max_norm`, and return the loss."""
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    if max_norm:
        parameters = [tensor for group in optimiser.param_groups for tensor in group["params"]]
        torch.nn.utils.clip_grad_norm_(parameters, max_norm)
    optimiser.step()
    return loss.item()


def _epochs_since_best(curve: Curve) -> int:
    return len(curve) - 1 - int(np.argmin([loss for _, loss in curve])) if curve else 0


def _save(
    path: Path,
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    curve: Curve,
    best: Mapping[str, NDArray[Any]],
) -> None:
    arrays = arrays_of(model, "last.") | {f"best.{name}": array for name, array in best.items()}
    for index, state in optimiser.state_dict()["state"].items():
        arrays |= {f"optimiser.{index}.{name}": value.cpu().numpy() for name, value in state.items()}
    weights.save(path, weights.Weights("checkpoint", FORMAT_VERSION, arrays, {"curve": curve}))


def _resume(
    path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer
) -> tuple[Curve, dict[str, NDArray[Any]]]:
    try:
        saved = weights.load(path, "checkpoint", FORMAT_VERSION)
    except InputError:
        # Starting again ends in the same weights.
        return [], arrays_of(model)
    restore(model, saved.tensors, "last.")
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, array in with_prefix("optimiser.", saved.tensors).items():
        index, name = key.split(".")
        state.setdefault(int(index), {})[name] = torch.tensor(array)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return [(train, held_out) for train, held_out in saved.settings["curve"]], with_prefix(
        "best.", saved.tensors
    )
