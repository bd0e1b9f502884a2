"""The fan-out, on a real Prefect server and a real Dask cluster."""

import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import dask
import httpx
import psutil
import pytest
from distributed import Client, get_worker
from prefect import flow
from prefect.events.worker import EventsWorker
from prefect.settings import PREFECT_API_URL, temporary_settings
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from flows.runtime import cluster, server
from flows.runtime.fanout import attempt_all, fan_out
from tasks.base import can_pass, named_task
from tests.flows.processes import CHECKOUT, eventually, kill_at_work, listening, redone, started
from textlapse.errors import DownloadError, InputError


@pytest.fixture(scope="module")
def api():
    with server.private_server() as port:
        settings = {
            "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
            "PREFECT_LOGGING_TO_API_ENABLED": False,
        }
        with temporary_settings(settings):
            yield
            EventsWorker.drain_all()


@pytest.fixture(scope="module")
def workers(api):
    """Two worker processes, the first labelled as having a card."""
    # The scheduler then gives up on a task after one death, which saves the tests three restarts.
    patience = dask.config.set({"distributed.scheduler.allowed-failures": 0})
    with patience, cluster.local_cluster(2, ["card"]) as local, Client(local, set_as_default=False) as client:
        yield client


def on(client, work):
    runner = cluster.task_runner(cluster.Cluster(address=client.scheduler.address))
    return flow(task_runner=runner)(work)()


@named_task
def place(item):
    return item.name, os.environ["CUDA_VISIBLE_DEVICES"]


@named_task
def attempt(item):
    """Fails in the way that the item's name says, and leaves a mark for each try."""
    with item.open("a") as marks:
        marks.write("x")
    if item.name == "bad":
        raise InputError("bad input")
    if item.name == "outage" and item.read_text() == "x":
        raise DownloadError("no network")
    if item.name == "crash":
        os._exit(1)
    return item.name


@named_task
def lose_card(item):
    worker = get_worker()
    worker.loop.add_callback(worker.set_resources, GPU=0)
    return item.name


@named_task
def wait_for_go(item):
    item.touch()
    while not item.with_name("go").exists():
        time.sleep(0.05)
    return item.name


def paths(count):
    return [Path(str(number)) for number in range(count)]


def test_results_keep_their_order_and_model_tasks_go_to_the_card(workers):
    assert on(workers, lambda: fan_out(place, paths(60), gpu=True)) == [(str(n), "card") for n in range(60)]
    assert {card for _, card in on(workers, lambda: fan_out(place, paths(12)))} == {"card", ""}


def test_nothing_listens_beyond_loopback(workers):
    assert listening(psutil.Process()) == {"127.0.0.1"}


def test_the_server_answers_only_its_own_pages(api):
    url = PREFECT_API_URL.value()
    own = url.removesuffix("/api")
    with httpx.Client(base_url=url, trust_env=False, timeout=300) as client:
        answer = client.post("/flows/filter", headers={"Origin": own})
        assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, own)
        strangers = [{"Origin": origin} for origin in ("https://example.com", "http://127.0.0.1:1", "null")]
        for headers in [*strangers, {"Host": "example.com", "Origin": "http://example.com"}]:
            answer = client.post("/flows/filter", headers=headers)
            assert (answer.status_code, answer.headers.get("access-control-allow-origin")) == (403, None)
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{url[4:]}/events/out", origin="https://example.com", subprotocols=["prefect"], proxy=None)


def test_the_cluster_serves_no_pages(workers):
    ports = [workers.cluster.scheduler.http_server.port]
    ports += workers.run(lambda dask_worker: dask_worker.http_server.port).values()
    for port in ports:
        for page in ("info/main/logs.html", "json/identity.json", "metrics", "health"):
            assert httpx.get(f"http://127.0.0.1:{port}/{page}", trust_env=False).status_code == 404


def test_windows_is_refused_in_one_line(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    with pytest.raises(InputError, match=r"^[^\n]*WSL\.$"), server.private_server():
        pass


def test_workers_on_other_machines_need_a_server_that_they_can_reach(workers, monkeypatch):
    monkeypatch.setattr(cluster, "_HOST", "another")
    with pytest.raises(InputError, match="Set PREFECT_API_URL"):
        on(workers, lambda: fan_out(place, paths(1)))


def test_only_faults_that_can_pass_are_retried(workers, tmp_path):
    items = [tmp_path / name for name in (*"abcdefghijklmnop", "bad", "outage", *"qrstuvwxyz")]
    results = dict(zip(items, on(workers, lambda: attempt_all(attempt, items)), strict=True))
    assert isinstance(results.pop(tmp_path / "bad"), InputError)
    assert all(result == item.name for item, result in results.items())
    assert [item.name for item in items if item.read_text() != "x"] == ["outage"]
    with pytest.raises(InputError, match="bad input"):
        on(workers, lambda: fan_out(attempt, [tmp_path / "bad"]))


def test_a_storage_outage_can_pass_even_when_it_is_reported_as_bad_input():
    wrapped = InputError("Cannot read it.")
    wrapped.__cause__ = OSError(errno.ESTALE, "Stale file handle")
    assert can_pass(wrapped)
    assert not can_pass(OSError(errno.ENOSPC, "No space left"))


def test_an_item_that_kills_workers_fails_alone(workers, tmp_path):
    items = [tmp_path / name for name in ("crash", *"abcdef")]
    crash, *rest = on(workers, lambda: attempt_all(attempt, items))
    assert "crashed every worker" in str(crash)
    assert rest == list("abcdef")


def test_what_a_killed_worker_held_is_done_by_another(api, tmp_path):
    contact, items = tmp_path / "scheduler.json", [tmp_path / name for name in "abcd"]
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact]
    with ExitStack() as stack:
        stack.enter_context(started(CHECKOUT, "dask", "scheduler", "--port", 0, "--no-dashboard", *loopback))
        worker = ["dask", "worker", "--preload", "tasks", "--no-nanny", "--nthreads", 1, *loopback]
        victim, _ = (stack.enter_context(started(CHECKOUT, *worker)) for _ in range(2))
        client = stack.enter_context(Client(scheduler_file=str(contact), set_as_default=False))
        client.wait_for_workers(2)

        def kill():
            try:
                eventually(lambda: sum(item.exists() for item in items) == 2)
                return kill_at_work(client, victim)
            finally:
                (tmp_path / "go").touch()

        lost = stack.enter_context(ThreadPoolExecutor()).submit(kill)
        assert on(client, lambda: fan_out(wait_for_go, items)) == list("abcd")
        assert redone(client, lost.result())


def test_no_task_waits_for_a_card_that_has_gone_or_never_was(workers):
    workers.wait_for_workers(2)
    assert on(workers, lambda: fan_out(lose_card, paths(8), gpu=True)) == list("01234567")
    assert len(on(workers, lambda: fan_out(place, paths(4), gpu=True))) == 4
