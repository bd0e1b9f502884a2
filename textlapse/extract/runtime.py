"""Running a converted network on the CPU with OpenVINO."""

import platform
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from numpy.typing import NDArray

from textlapse.core.threads import in_parallel, thread_count
from textlapse.extract.models import Conversion, is_whole, store
from textlapse.storage.folders import digest_of_json

_SETTINGS = {
    # With 8-bit weights this runs on integer units where the CPU has VNNI. bf16 is slower.
    "INFERENCE_PRECISION_HINT": "f32",
    # Pinned, every process on the machine would choose the same cores.
    "ENABLE_CPU_PINNING": False,
}
# On ARM, OpenVINO's 8-bit kernels (KleidiAI) run only if a whole row of activations shares one scale.
_GROUP_SIZE = 2**64 - 1 if platform.machine().lower() in ("aarch64", "arm64") else 128
# One for the process. Each has a stack for signals, and freeing them out of order makes Ctrl-C crash.
_CORE = ov.Core()


class Network:
    """One network of a converted model. If `parallel`, each thread takes inputs of its own."""

    def __init__(self, model: Conversion, name: str, *, parallel: bool) -> None:
        threads = thread_count()
        self._streams = threads if parallel else 1
        settings = _SETTINGS | {
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": str(_GROUP_SIZE),
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": self._streams,
        }
        cpu = [_CORE.get_property("CPU", key) for key in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
        # Compiling takes three times as long as loading its result. OpenVINO's own cache would not
        # notice damaged weights.
        blob = model.folder / f"{name}-{digest_of_json([ov.__version__, cpu, _GROUP_SIZE])[:16]}.blob"
        if is_whole(blob):
            self._mapped = ov.Tensor(np.memmap(blob, mode="c"), shared_memory=True)
            self._compiled = _CORE.import_model(self._mapped, "CPU", settings)
        else:
            self._compiled = _CORE.compile_model(
                model.files(f"{name}.xml", f"{name}.bin")[0], "CPU", settings
            )
            with suppress(OSError):
                store(blob, self._compiled.export_model().getbuffer())

    def run(self, inputs: Iterable[NDArray[Any]]) -> list[NDArray[np.float32]]:
        """The network's output for each input, in order. Safe to call from several threads."""
        return list(in_parallel(self._infer, inputs, self._streams, depth=2 * self._streams))

    def _infer(self, given: NDArray[Any]) -> Any:
        return self._compiled.create_infer_request().infer(given)[0]


def small_network(graph: str, constants: NDArray[np.uint8]) -> Callable[..., tuple[NDArray[Any], ...]]:
    """A network that is held in memory and needs only one thread. It is compiled when first called."""

    @cache
    def compiled() -> Any:
        return _on_one_thread(_CORE.read_model(graph.encode(), constants.tobytes()))

    return lambda *inputs: tuple(compiled()(inputs).values())


def small_onnx_network(path: Path, shapes: Mapping[str, list[int]]) -> Any:
    """An ONNX file as a compiled model that needs only one thread, with these inputs' shapes fixed."""
    model = _CORE.read_model(path)
    model.reshape(dict(shapes))
    return _on_one_thread(model)


def _on_one_thread(model: Any) -> Any:
    return _CORE.compile_model(model, "CPU", _SETTINGS | {"INFERENCE_NUM_THREADS": 1})
