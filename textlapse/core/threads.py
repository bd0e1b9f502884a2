"""How many threads to use, and running one stage of work ahead of the next."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from inspect import GEN_RUNNING, getgeneratorstate
from itertools import count, islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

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


def in_parallel(work: Callable[[T], R], items: Iterable[T], threads: int, depth: int = 0) -> Generator[R]:
    """Yield `work` of each item in order, with up to `depth` more begun, or else one for each thread."""
    unwanted = threading.Event()
    workers = ThreadPoolExecutor(threads, "textlapse", setattr, (_this_thread, "unwanted", unwanted))
    try:
        begun = (workers.submit(copy_context().run, work, item) for item in items)
        coming = deque(islice(begun, depth or threads))
        while coming:
            result = coming.popleft().result()
            coming.extend(islice(begun, 1))
            yield result
    finally:
        unwanted.set()
        workers.shutdown(cancel_futures=True)


def ahead(items: Generator[T], depth: int) -> Generator[T]:
    """Yield `items`, none of them None, while a thread makes up to `depth` more."""
    try:
        with closing(in_parallel(lambda _: next(items, None), count(), 1, depth)) as made:
            while (item := next(made)) is not None:
                yield item
    finally:
        # If Ctrl-C came while the thread was starting, it was not waited for, and stops by itself.
        if getgeneratorstate(items) != GEN_RUNNING:
            items.close()


def stop_if_unwanted() -> None:
    """Called often by work on these threads, so that Ctrl-C need not wait for its next item."""
    unwanted = getattr(_this_thread, "unwanted", None)
    if unwanted and unwanted.is_set():
        raise CancelledError
