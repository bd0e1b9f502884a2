"""Running the pipeline's commands as a user does."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).parents[2]


def python(*arguments):
    return [sys.executable, "-m", *map(str, arguments)]


def run(folder, *arguments, status=0):
    """What `python -m ARGUMENTS` prints."""
    done = subprocess.run(
        python(*arguments),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@contextmanager
def started(folder, *arguments, **options):
    """`python -m ARGUMENTS` in the background, ended with all its children on the way out."""
    environment = os.environ | {"PYTHONPATH": str(folder)}
    with psutil.Popen(python(*arguments), cwd=folder, env=environment, text=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                for member in [*process.children(recursive=True), process]:
                    if member.is_running():
                        member.kill()


def eventually(condition, within_s=120):
    deadline = time.monotonic() + within_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def kill_at_work(client, worker):
    """Kill a Dask worker's process while it holds tasks, and name them with its address."""
    [address] = [address for address, pid in client.run(os.getpid).items() if pid == worker.pid]

    def held():
        # Stopped, it can finish nothing between the look and the kill. The pause lets what it sent arrive.
        worker.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        if not (keys := client.processing([address])[address]):
            worker.send_signal(signal.SIGCONT)
        return keys

    keys = eventually(held)
    worker.kill()
    return address, set(keys)


def redone(client, lost):
    """Those of a killed worker's tasks that another worker then finished."""
    address, keys = lost
    story = client.run_on_scheduler(
        lambda dask_scheduler: [tuple(t[:3]) for t in dask_scheduler.story(*keys)]
    )
    assert address not in client.nthreads()
    steps = {key: [finish for of, _, finish in story if of == key] for key in keys}
    return [key for key in keys if steps[key].count("processing") > 1 and "memory" in steps[key]]


def listening(process):
    """The addresses on which a process and its children accept connections."""
    family = [process, *process.children(recursive=True)]
    return {
        c.laddr.ip for member in family for c in member.net_connections() if c.status == psutil.CONN_LISTEN
    }
