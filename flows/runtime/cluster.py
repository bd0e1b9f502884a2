"""The Dask cluster that a flow's tasks run on: an existing one, or one sized to this machine."""

import logging
import os
import shutil
import socket
import subprocess
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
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


def local_cluster(workers: int, cards: list[str] | None = None) -> SpecCluster:
    """Worker processes that run one task at a time and share out the cores and the cards."""
    threads = str(max(CPU_COUNT // workers, 1))
    # This also drops Dask's MALLOC_TRIM_THRESHOLD_, under which every frame and tensor is paged in anew.
    dask.config.set({"distributed.nanny.pre-spawn-environ": dict.fromkeys(_THREAD_VARIABLES, threads)})
    before = dict(os.environ)
    try:
        return SpecCluster(
            scheduler={"cls": Scheduler, "options": {**_LOOPBACK, "port": 0}},
            workers=_worker_specs(workers, _cards() if cards is None else cards),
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


def _cards() -> list[str]:
    """Asks the driver's tool, since importing torch to find out would cost every stage seconds."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True, check=False)
    if listed.returncode:
        return []
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(listed.stdout.split()))
    return [card for card in visible.split(",") if card not in ("", "-1")]
