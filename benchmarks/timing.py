"""Timing whole processes, for the speed benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CHECKOUT = Path(__file__).resolve().parents[1]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float
    """Summed over the process and its children."""


def timed(command: Sequence[object], folder: Path | None = None, **environment: str) -> Cost:
    start_s = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)), cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    cpu_s, memory = {}, [0]
    with ThreadPoolExecutor(1) as waiter:
        end = waiter.submit(os.wait4, process.pid, 0)
        while not wait([end], timeout=0.2).done:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                cpu_s |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                memory.append(sum(member.memory_info().rss for member in family))
    _, status, usage = end.result()
    if status:
        sys.exit(f"Failed: {process.args!r}")
    memory.append(usage.ru_maxrss * (1 if sys.platform == "darwin" else 2**10))
    return Cost(time.perf_counter() - start_s, sum(cpu_s.values()), max(memory) / 2**20)


def python(*arguments: object, folder: Path | None = None, cache: Path | None = None) -> Cost:
    """Run Python with an empty feature cache, unless given one."""
    with tempfile.TemporaryDirectory() as empty:
        environment = {"PYTHONPATH": str(CHECKOUT), "TEXTLAPSE_CACHE": str(cache or empty)}
        return timed([sys.executable, *arguments], folder, **environment)


def ffmpeg(*arguments: object) -> Cost:
    return timed(["ffmpeg", "-v", "error", "-nostdin", "-y", *arguments])


def blind_speed_up(video: Path, speed: float, output: Path) -> Cost:
    """The peer: every frame is decoded, most are dropped, and there is no sound."""
    encoding = ["-an", "-c:v", "libx264", "-preset", "veryfast", "-crf", 21]
    return ffmpeg("-i", video, "-vf", f"setpts=PTS/{speed},fps=30", *encoding, output)


def textlapse(*arguments: object, cache: Path | None = None) -> Cost:
    return python("-m", "textlapse", *arguments, "--overwrite", cache=cache)
