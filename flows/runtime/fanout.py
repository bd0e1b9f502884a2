"""Running one named task for each of many items on the flow's cluster."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

from dask.base import annotate
from distributed import KilledWorker
from prefect import Task
from prefect_dask.task_runners import PrefectDaskFuture

from flows.runtime.cluster import GPU, borrowing, current_client, keep_to_cards
from tasks.base import together
from textlapse.errors import InputError
from textlapse.progress import bar

Result = TypeVar("Result")

# How long nothing may finish before the cluster's workers are counted again.
_RECOUNT_S = 2.0
# Prefect spends about 90 ms on sending a task to a worker, and a few on running one there. So items that
# prove quick travel together, in parcels that grow until they take this many times as long as submitting
# one does: about 4 s, and longer on a machine that is slow or busy.
_PARCEL_SUBMISSIONS = 200
_PARCEL_ITEMS = 64


def fan_out(task: Task[..., Result], items: Sequence[Any], *shared: Any, gpu: bool = False) -> list[Result]:
    """`task(item, *shared)` for each item, in the items' order. The first fault ends it.

    With `gpu`, tasks go only to the workers that have a card, if there are any. That is for `device: cuda`:
    under `auto` every worker takes tasks, and uses a card if it has one.
    """
    results = {}
    for index, result in _Dispatch(task, items, shared, gpu).outcomes():
        if isinstance(result, Exception):
            raise result
        results[index] = result
    return [results[index] for index in range(len(items))]


def attempt_all(
    task: Task[..., Result], items: Sequence[Any], *shared: Any, gpu: bool = False
) -> list[Result | Exception]:
    """As `fan_out`, but a fault takes the place of its item's result and the rest go on."""
    results = dict(_Dispatch(task, items, shared, gpu).outcomes())
    return [results[index] for index in range(len(items))]


def unusable(names: Sequence[str], results: Sequence[object]) -> dict[str, str]:
    """The cause for each item whose input was bad. Any other fault is raised."""
    for result in results:
        if isinstance(result, Exception) and not isinstance(result, InputError):
            raise result
    pairs = zip(names, results, strict=True)
    return {name: str(result) for name, result in pairs if isinstance(result, InputError)}


@dataclass(eq=False)
class _Parcel:
    indices: list[int]
    future: PrefectDaskFuture[Any]
    started_s: float
    submitting_s: float


class _Dispatch:
    def __init__(
        self, task: Task[..., Any], items: Sequence[Any], shared: tuple[Any, ...], gpu: bool
    ) -> None:
        self._task, self._items, self._shared, self._wants_gpu = task, items, shared, gpu
        self._waiting = deque(range(len(items)))
        # Dask blames a worker's death on all that it held, so each such item gets a turn alone.
        self._suspects: deque[int] = deque()
        self._running: list[_Parcel] = []
        self._finished: SimpleQueue[_Parcel] = SimpleQueue()
        self._size = self._slots = 1
        self._on_gpu = self._alone = False

    def outcomes(self) -> Iterator[tuple[int, Any]]:
        """Each item's index with its result or its fault, as they finish."""
        if not self._items:
            return
        if self._wants_gpu:
            keep_to_cards()
        done = 0
        with borrowing(), bar(self._task.name, len(self._items)) as report:
            self._recount()
            while done < len(self._items):
                self._feed()
                for outcome in self._collect():
                    done += 1
                    yield outcome
                report(done)

    def _feed(self) -> None:
        # Two parcels a slot keep the workers fed, and memory flat however many items wait.
        while self._waiting and len(self._running) < 2 * self._slots:
            size = min(self._size, max(len(self._waiting) // (2 * self._slots), 1))
            self._send([self._waiting.popleft() for _ in range(size)])
        if not self._running:
            self._alone = True
            self._send([self._suspects.popleft()])

    def _send(self, indices: list[int]) -> None:
        items = [self._items[index] for index in indices]
        started_s = time.monotonic()
        with annotate(**({"resources": {GPU: 1}} if self._on_gpu else {})):
            if len(items) == 1:
                future = self._task.submit(items[0], *self._shared)
            else:
                future = together.submit(items, self._task, self._shared)
        parcel = _Parcel(
            indices, cast(PrefectDaskFuture[Any], future), started_s, time.monotonic() - started_s
        )
        self._running.append(parcel)
        parcel.future.wrapped_future.add_done_callback(lambda _: self._finished.put(parcel))

    def _collect(self) -> list[tuple[int, Any]]:
        try:
            parcel = self._finished.get(timeout=_RECOUNT_S)
        except Empty:
            self._recount()
            return []
        if parcel not in self._running:
            return []
        self._running.remove(parcel)
        count = len(parcel.indices)
        fitting = int(
            count * _PARCEL_SUBMISSIONS * parcel.submitting_s / (time.monotonic() - parcel.started_s)
        )
        self._size = max(min(fitting, 4 * count, _PARCEL_ITEMS), 1)
        try:
            result = parcel.future.result()
        except KilledWorker:
            if not self._alone:
                self._suspects += parcel.indices
                return []
            name = self._items[parcel.indices[0]].name
            results = [
                InputError(f"{name} crashed every worker that took it: it may be damaged or too large.")
            ]
        except Exception as fault:
            results = [fault] * count  # type: ignore[list-item]
        else:
            results = result if count > 1 else [result]
        return list(zip(parcel.indices, results, strict=True))

    def _recount(self) -> None:
        workers = current_client().scheduler_info(n_workers=-1)["workers"].values()
        with_gpu = [worker for worker in workers if self._wants_gpu and worker["resources"].get(GPU, 0) >= 1]
        self._slots = max(sum(worker["nthreads"] for worker in with_gpu or workers), 1)
        stranded = self._running[:] if self._on_gpu and not with_gpu else []
        self._on_gpu = bool(with_gpu)
        # Dask would wait for ever for a resource that has left the cluster.
        for parcel in stranded:
            self._running.remove(parcel)
            parcel.future.wrapped_future.cancel()
            self._send(parcel.indices)
