"""Trained weights as safetensors files that say what they are for. The shipped ones lie in this folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import xxhash
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.files import atomic

FOLDER = Path(__file__).parent
# One entry holds everything: safetensors writes several in an order that changes from run to run.
_ENTRY = "textlapse"


@dataclass(frozen=True)
class Weights:
    kind: str
    """The scorer that they are for, as `--scorer` names it."""
    version: int
    """Of the format. It rises whenever the code could no longer use older files."""
    tensors: Mapping[str, NDArray[Any]]
    settings: Mapping[str, Any] = field(default_factory=dict)
    """JSON values: whatever is needed, beside the tensors, to rebuild the model."""


def shipped(kind: str) -> Path:
    """Where the package keeps weights of this kind, if it has any."""
    return FOLDER / f"{kind}.safetensors"


def save(path: Path, weights: Weights) -> None:
    """The same weights always give the same bytes."""
    tensors = {name: np.array(tensor, order="C") for name, tensor in weights.tensors.items()}
    label = {"kind": weights.kind, "version": weights.version, "settings": dict(weights.settings)}
    metadata = {_ENTRY: json.dumps({**label, "checksum": _checksum(tensors, label)}, sort_keys=True)}
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as partial:
        partial.write_bytes(safetensors.numpy.save(tensors, metadata))


def load(path: Path, kind: str, version: int) -> Weights:
    """Weights of this kind and format version. Any other file is refused."""
    way_out = f"Give a file that the pipeline wrote for {kind}"
    way_out += ", or leave out --weights." if shipped(kind).exists() else "."
    if path == shipped(kind):
        way_out = "Install textlapse again."
    if not path.is_file():
        raise InputError(f"There is no weights file {path}. {way_out}")
    damaged = InputError(f"{path} is damaged, or is not a file of textlapse's weights. {way_out}")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            label = json.loads((file.metadata() or {})[_ENTRY])
            checksum = label.pop("checksum")
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, KeyError, ValueError, TypeError, AttributeError, safetensors.SafetensorError) as error:
        raise damaged from error
    if checksum != _checksum(tensors, label):
        raise damaged
    if label["kind"] != kind:
        raise InputError(f"{path} holds weights for {label['kind']}, not {kind}. {way_out}")
    if label["version"] != version:
        raise InputError(
            f"{path} has format version {label['version']}, and this textlapse reads {version}. "
            "Train the weights again with `dvc repro`."
        )
    return Weights(kind, version, tensors, label["settings"])


def _checksum(tensors: Mapping[str, NDArray[Any]], label: Mapping[str, Any]) -> str:
    digest = xxhash.xxh3_128(json.dumps(label, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {tensor.shape}".encode())
        digest.update(tensor.tobytes())
    return digest.hexdigest()
