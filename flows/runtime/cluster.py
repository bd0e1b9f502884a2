"""The Dask cluster that a flow's tasks run on: an existing one, or one sized to this machine."""

import logging
import os
import shutil
import socket
import subprocess
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, cast
from urllib.parse import urlsplit

import dask
from dask.system import CPU_COUNT
from distributed import Client, Nanny, Scheduler, SpecCluster
from distributed.system import MEMORY_LIMIT
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.settings import PREFECT_API_URL
from prefect_dask import DaskTaskRunner
from pydantic import NonNegativeInt

from features.settings import Settings
from flows.runtime.monitor import say
from textlapse.errors import InputError, TextlapseError

GPU = "GPU"
"""The Dask resource that marks a worker with a card."""

_FLUSH_S = 30
_HOST = socket.gethostname()
_WORKER_BYTES = 2 << 30
# What a worker needs of a card, for CUDA and its models. It then needs twice as much of the machine's too.
_CARD_MIB = 2048
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
# The scheduler and each worker serve HTTP even with no dashboard, by default on every interface.
_LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


class Cluster(Settings, frozen=True):
    address: str | None = None
    workers: NonNegativeInt = 0
    """For a local cluster; 0 is one a core, as far as memory goes."""


def task_runner(cluster: Cluster) -> DaskTaskRunner:
    """The cluster starts with the first task, so a flow with nothing to do starts none."""
    if cluster.address:
        return DaskTaskRunner(address=cluster.address)
    workers = cluster.workers or min(CPU_COUNT, MEMORY_LIMIT // _WORKER_BYTES)
    return DaskTaskRunner(cluster_class=local_cluster, cluster_kwargs={"workers": max(workers, 1)})


def current_runner() -> DaskTaskRunner:
    """The running flow's task runner."""
    context = FlowRunContext.get()
    assert context, "only a running flow has a cluster"
    return cast(DaskTaskRunner, context.task_runner)


def current_client() -> Client:
    """Starts the local cluster, or connects to the standing one, on first use."""
    runner = current_runner()
    try:
        return cast(Client, runner.client)
    except OSError as fault:
        raise TextlapseError(
            f"No Dask scheduler answers at {runner.address}. Start it, or clear dask.address."
        ) from fault


@contextmanager
def borrowing() -> Iterator[None]:
    """Round each use of the cluster. A standing one is checked first, and left with nothing of this run."""
    if not (address := current_runner().address):
        yield
        return
    _check_workers(address)
    current_client().run(_close_events, 0)
    yield
    current_client().run(_close_events, _FLUSH_S)


async def _close_events(timeout_s: float) -> None:
    """A worker would otherwise go on sending events to the first Prefect server that it knew."""
    await cast(Awaitable[object], EventsWorker.drain_all(timeout_s))


def _check_workers(address: str) -> None:
    """Say why tasks would wait, or refuse a cluster on which they would all fail."""
    hosts = set(current_client().run(socket.gethostname).values())
    if not hosts:
        say(f"Waiting for a worker to join {address}.")
    if urlsplit(PREFECT_API_URL.value()).hostname in ("127.0.0.1", "localhost"):
        for host in hosts - {_HOST}:
            raise InputError(
                f"The worker on {host} cannot reach a Prefect server on this machine's loopback. "
                "Set PREFECT_API_URL to one that every node can reach."
            )


def limit_workers(tasks: int) -> None:
    """Before a flow's first task: where it has few, fewer local workers get more threads each."""
    if sizing := current_runner().cluster_kwargs:
        sizing["workers"] = max(min(sizing["workers"], tasks), 1)


def keep_to_cards() -> None:
    """Before tasks that all need a card: only the local workers that get one start, with all the cores."""
    if current_runner().cluster_kwargs and (places := _places()):
        limit_workers(len(places))


def local_cluster(workers: int, cards: list[str] | None = None) -> SpecCluster:
    """Worker processes that run one task at a time and share out the cores. `cards` go to the first."""
    threads = str(max(CPU_COUNT // workers, 1))
    # This also drops Dask's MALLOC_TRIM_THRESHOLD_, under which every frame and tensor is paged in anew.
    dask.config.set({"distributed.nanny.pre-spawn-environ": dict.fromkeys(_THREAD_VARIABLES, threads)})
    # Any web page could ask for these pages, which name the tasks and hold the logs.
    dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []})
    before = dict(os.environ)
    try:
        return SpecCluster(
            scheduler={"cls": Scheduler, "options": {**_LOOPBACK, "port": 0}},
            workers=_worker_specs(workers, _places() if cards is None else cards),
            silence_logs=logging.CRITICAL,
        )
    finally:
        # Dask leaves the workers' thread limits in this process, where they would slow training.
        os.environ.clear()
        os.environ.update(before)


def _worker_specs(workers: int, cards: list[str]) -> dict[str, dict[str, Any]]:
    """The first workers get a card each, and the rest see none."""
    return {
        f"worker-{index}": {
            "cls": Nanny,
            "options": {
                **_LOOPBACK,
                "nthreads": 1,
                "silence_logs": logging.CRITICAL,
                # A worker holds no results that Dask could spill, so a limit would only pause or kill it.
                "memory_limit": 0,
                "resources": {GPU: 1} if card else {},
                "env": {"CUDA_VISIBLE_DEVICES": card},
            },
        }
        for index, card in enumerate((cards + [""] * workers)[:workers])
    }


def _places() -> list[str]:
    """A card for each worker that there is memory for. The cards take turns, and each has at least one."""
    rooms = ([card] * max(free_mib // _CARD_MIB, 1) for card, free_mib in _cards().items())
    places = [card for turn in zip_longest(*rooms) for card in turn if card]
    return places[: max(MEMORY_LIMIT // (2 * _WORKER_BYTES), 1)]


def _cards() -> dict[str, int]:
    """The free MiB of each. Asks the driver's tool, since importing torch would cost every stage seconds."""
    if not shutil.which("nvidia-smi"):
        return {}
    query = ["nvidia-smi", "--query-gpu=uuid,memory.free", "--format=csv,noheader,nounits"]
    listed = subprocess.run(query, capture_output=True, text=True, check=False)
    if listed.returncode:
        return {}
    rows = [line.partition(",")[::2] for line in listed.stdout.splitlines()]
    free = {uuid: int(mib) if mib.strip().isdecimal() else 0 for uuid, mib in rows}
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(free))
    # CUDA may number the cards in another order, so one that is named by number counts as the fullest.
    least = min(free.values(), default=0)
    return {card: free.get(card, least) for card in visible.split(",") if card not in ("", "-1")}
