"""The fitted part: four small networks of one form, whose forward pass serves NumPy and the fit's torch."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.errors import InputError
from textlapse.storage import weights

KIND = "locate"
VERSION = 1
LIMIT = 5.0
"""Features are held within this many standard deviations of those of the fit."""


def forward(tensors: Mapping[str, Any], standard: Any) -> Any:
    """One logit for each row of features. Any residual blocks convolve along the axis before the last.

    h = relu(x W + b);   h(t) += relu(h(t - d) A + h(t) B + h(t + d) C + c), d = 1, 3, 9, ...;   y = h v + a
    """
    hidden = (standard @ tensors["input"] + tensors["input_bias"]).clip(min=0)
    for block, (taps, bias) in enumerate(zip(tensors["taps"], tensors["taps_bias"], strict=True)):
        lag = 3**block
        mixed = hidden @ taps[1] + bias
        mixed[..., lag:, :] += (hidden @ taps[0])[..., :-lag, :]
        mixed[..., :-lag, :] += (hidden @ taps[2])[..., lag:, :]
        hidden = hidden + mixed.clip(min=0)
    return hidden @ tensors["output"] + tensors["output_bias"]


@dataclass(frozen=True)
class Network:
    """Gives a logit for each row of features."""

    tensors: Mapping[str, Floats]

    def standardised(self, features: Floats) -> Floats:
        """In standard deviations from the mean of the fit's features."""
        return np.asarray(np.clip((features - self.tensors["mean"]) / self.tensors["scale"], -LIMIT, LIMIT))

    def __call__(self, features: Floats) -> Floats:
        return np.asarray(forward(self.tensors, self.standardised(features)))


@dataclass(frozen=True)
class Model:
    """The four networks."""

    moment: Network
    """By step and cell: where the step is, by its own evidence."""
    extent: Network
    """By step and cell: whether the step, if it is shown at all, is going on, given the others too."""
    presence: Network
    """By step: whether it is shown at all."""
    confidence: Network
    """By step: whether its best moment is right."""

    @classmethod
    def load(cls, path: Path, encoders: Mapping[str, str] | None = None) -> Self:
        """Refuse a file whose settings name other `encoders`: its networks would misread their cosines."""
        stored = weights.load(path, KIND, VERSION)
        for role, name in (encoders or {}).items():
            if (fitted := stored.settings.get(role)) != name:
                raise InputError(
                    f"{path} was fitted for {role} embedded by {fitted}, and this textlapse uses {name}. "
                    "Fit the weights again with `dvc repro scorer`, or leave out --weights."
                )
        parts: dict[str, dict[str, Floats]] = {field.name: {} for field in fields(cls)}
        for key, tensor in stored.tensors.items():
            network, name = key.split(".")
            parts[network][name] = tensor
        return cls(**{network: Network(tensors) for network, tensors in parts.items()})

    def save(self, path: Path, settings: Mapping[str, Any]) -> None:
        """`settings` names the picture model and the sentence model of the fit."""
        networks = vars(self).items()
        tensors = {f"{key}.{name}": value for key, each in networks for name, value in each.tensors.items()}
        weights.save(path, weights.Weights(KIND, VERSION, tensors, settings))
