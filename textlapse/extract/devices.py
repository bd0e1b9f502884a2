"""Where a network runs: on an NVIDIA GPU or on the CPU."""

import ctypes
import logging
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from textlapse.core.threads import thread_count
from textlapse.errors import InputError, TextlapseError

T = TypeVar("T")

GPU_FIRST = "gpu-first"
"""What `auto` becomes for work that is long enough: the GPU while it works, and then the CPU."""
CUDA_START_S = 3.0
"""What a GPU costs a process that needs torch anyway."""

_log = logging.getLogger(__name__)
_gpu_failed = threading.Event()


def choose(device: str, core_s: float, start_s: float = CUDA_START_S) -> str:
    """Settle `auto` for work that would take one core `core_s`, if the GPU needs `start_s` to get ready.

    It goes by the size of the work and not by timing it, so that a rerun chooses the same, and not by this
    machine's cards, since another may do the work.
    """
    if device != "auto":
        return device
    return GPU_FIRST if core_s > start_s * thread_count() else "cpu"


def run_on(device: str, work: Callable[[str], T]) -> T:
    """`work` of torch's name for a device that was chosen. It must bear being done again on the CPU."""
    if device == "cuda":
        try:
            return work(required_gpu())
        except RuntimeError as fault:
            raise TextlapseError(f"The GPU failed ({_cause(fault)}). Use --device cpu.") from fault
    if device == GPU_FIRST and not _gpu_failed.is_set():
        try:
            if has_gpu():
                return work("cuda")
        except Exception as fault:  # Drivers fail in many ways. A fault that is not theirs comes again below.
            _gpu_failed.set()
            _log.warning("The GPU failed (%s), so the CPU takes over.", _cause(fault))
    return work("cpu")


def required_gpu() -> str:
    """Torch's name for the GPU. It is an error if there is none."""
    if not has_gpu():
        raise InputError("There is no NVIDIA GPU that torch can use. Use --device cpu.")
    return "cuda"


def has_gpu() -> bool:
    """It may still be too old for torch's kernels, or full."""
    # Torch takes seconds to import.
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not _has_driver():
        return False
    import torch

    return torch.cuda.is_available()


@cache
def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _cause(fault: Exception) -> str:
    return str(fault).strip().partition("\n")[0].partition(". ")[0].rstrip(".") or type(fault).__name__
