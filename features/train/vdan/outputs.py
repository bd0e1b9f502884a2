"""The files of weights that the two stages write, and reading them back."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from torch import nn

from features import code
from features.settings import Settings
from features.store import STAMP, Store
from features.train.loop import Curve
from textlapse.errors import InputError
from textlapse.networks.designs import FORMAT_VERSION
from textlapse.networks.model import Model
from textlapse.networks.tensors import arrays_of, restore
from textlapse.storage import weights
from textlapse.storage.folders import digest_of_file, digest_of_json

Network = TypeVar("Network", bound=nn.Module)

POSITION = "position"
"""The control that is blind to the picture, among the vdan stage's outputs."""
FFNET = "ffnet"


@dataclass(frozen=True)
class Trained:
    """Of one run. It is empty if the run was skipped, or the corpus had nothing to train on."""

    curves: dict[str, Curve] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    def metrics(self) -> dict[str, Any]:
        """The facts, with each part's epochs and least validation loss."""
        ends = {
            part: {"epochs": len(curve), "validation_loss": round(min(loss for _, loss in curve), 4)}
            for part, curve in self.curves.items()
        }
        return self.facts | ends


def weights_file(store: Store, stage: str, run: str) -> Path:
    """Where a run's weights lie."""
    return store.folder(stage) / f"{run}.safetensors"


def checkpoint(store: Store, stage: str, name: str, settings: Settings, seed: int) -> Path:
    """A run's checkpoint, named after all that decides the training, so that no other resumes from it."""
    files = [*store.folder("corpus").glob("*.parquet"), store.folder("features") / "index.parquet"]
    files += store.folder("features").glob(f"*/{STAMP}")
    files += store.folder("vdan").glob("*.safetensors") if stage == "agent" else []
    key = [settings.model_dump(mode="json"), seed, sorted(map(digest_of_file, files))]
    key.append(code.digest(f"features.train.{stage}.run"))
    return store.folder(stage) / "checkpoints" / f"{name}-{digest_of_json(key)[:16]}.safetensors"


def trained(store: Store, stage: str, run: str) -> bool:
    """Whether the run has weights. One that params.yaml does not list is refused."""
    if run not in (runs := store.metrics(stage)):
        raise InputError(f"params.yaml: {stage}.runs has no {run!r}. Choose from {', '.join(runs)}.")
    return bool(runs[run])


def stored_model(store: Store, stage: str, run: str) -> Model:
    """The model of a trained run."""
    path = weights_file(store, stage, run)
    return _model(path, path.stat().st_ctime_ns, store.metrics(stage)[run]["scorer"])


def save_baseline(store: Store, stage: str, run: str, network: nn.Module) -> None:
    """Save a network that only the evaluation uses."""
    weights.save(weights_file(store, stage, run), weights.Weights(run, FORMAT_VERSION, arrays_of(network)))


def stored_baseline(store: Store, stage: str, run: str, blank: Network) -> Network:
    """`blank`, with the weights that `save_baseline` saved."""
    restore(blank, weights.load(weights_file(store, stage, run), run, FORMAT_VERSION).tensors)
    return blank.eval()


@lru_cache(32)
def _model(path: Path, changed_ns: int, scorer: str) -> Model:
    return Model.of(weights.load(path, scorer, FORMAT_VERSION))
