"""How many threads to use, and running one stage of work ahead of the next."""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from inspect import GEN_RUNNING, getgeneratorstate
from typing import TypeVar

T = TypeVar("T")

# Each codec thread holds frames of its own, and past this many they add memory but little speed.
_most_threads = ContextVar("most_threads", default=12)

_this_thread = threading.local()


@contextmanager
def one_thread() -> Iterator[None]:
    """Encode with a single thread, which gives the same bytes however many cores there are."""
    token = _most_threads.set(1)
    try:
        yield
    finally:
        _most_threads.reset(token)


def thread_count() -> int:
    """The cores that this process may use, capped by OMP_NUM_THREADS as pipeline workers set it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cap = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, _most_threads.get(), int(cap) if cap.isdecimal() and int(cap) else cores)


def ahead(items: Generator[T], depth: int) -> Generator[T]:
    """Yield `items`, none of them None, while a thread makes up to `depth` more."""
    unwanted = threading.Event()
    worker = ThreadPoolExecutor(1, "textlapse-video", setattr, (_this_thread, "unwanted", unwanted))
    try:
        coming = deque(worker.submit(next, items, None) for _ in range(depth))
        while (item := coming.popleft().result()) is not None:
            coming.append(worker.submit(next, items, None))
            yield item
    finally:
        unwanted.set()
        worker.shutdown(cancel_futures=True)
        # If Ctrl-C came while the thread was starting, it was not waited for, and stops by itself.
        if getgeneratorstate(items) != GEN_RUNNING:
            items.close()


def stop_if_unwanted() -> None:
    """Called often by work that runs `ahead`, so that Ctrl-C need not wait for its next item."""
    unwanted = getattr(_this_thread, "unwanted", None)
    if unwanted and unwanted.is_set():
        raise CancelledError
