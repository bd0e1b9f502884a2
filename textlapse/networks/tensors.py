"""Between torch's modules and NumPy's arrays."""

from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray

from textlapse.networks.graphs import Network


def on_arrays(module: torch.nn.Module) -> Network:
    """A trained module that is on the CPU, as a function of arrays."""

    @torch.inference_mode()
    def network(*arrays: NDArray[Any]) -> list[NDArray[Any]]:
        output = module(*map(torch.tensor, arrays))
        return [part.numpy() for part in (output if isinstance(output, tuple) else [output])]

    return network


def arrays_of(model: torch.nn.Module, prefix: str = "") -> dict[str, NDArray[Any]]:
    """A copy of the model's state, with `prefix` before each name."""
    return {prefix + name: tensor.cpu().numpy().copy() for name, tensor in model.state_dict().items()}


def restore(model: torch.nn.Module, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> None:
    """Load what `arrays_of` gave."""
    model.load_state_dict({name: torch.tensor(array) for name, array in with_prefix(prefix, arrays).items()})


def with_prefix(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """The arrays whose names start with `prefix`, named without it."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
