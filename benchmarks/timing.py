"""Timing whole processes, for the speed benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall_s: float
    peak_mb: float


def timed(command: Sequence[object], **environment: str) -> Cost:
    start_s = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {process.args!r}")
    return Cost(
        time.perf_counter() - start_s, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    )


def ffmpeg(*arguments: object) -> Cost:
    return timed(["ffmpeg", "-v", "error", "-nostdin", "-y", *arguments])


def blind_speed_up(video: Path, speed: float, output: Path) -> Cost:
    """The peer: every frame is decoded, most are dropped, and there is no sound."""
    encoding = ["-an", "-c:v", "libx264", "-preset", "veryfast", "-crf", 21]
    return ffmpeg("-i", video, "-vf", f"setpts=PTS/{speed},fps=30", *encoding, output)


def textlapse(*arguments: object, cache: Path | None = None) -> Cost:
    """Run the command with an empty feature cache, unless given one."""
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "textlapse", *arguments, "--overwrite"]
        return timed(command, TEXTLAPSE_CACHE=str(cache or empty))
