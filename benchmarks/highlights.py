"""Time the commands that use no text, as whole processes with an empty feature cache.

python benchmarks/highlights.py long.mp4 [--blind-s SECONDS]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from textlapse.video import probe

PART_S = 300
SPEED = 10


def timed(folder: Path, *command: object) -> float:
    cache = {"TEXTLAPSE_CACHE": tempfile.mkdtemp(dir=folder)}
    start_s = time.perf_counter()
    subprocess.run(
        [str(word) for word in command], env=os.environ | cache, check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - start_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument(
        "--blind-s", type=float, help=f"the time of ffmpeg's blind {SPEED}x speed-up, if known"
    )
    arguments = parser.parse_args()
    video = arguments.video.absolute()
    ffmpeg, textlapse = (
        ("ffmpeg", "-v", "error", "-nostdin", "-i", video),
        (sys.executable, "-m", "textlapse"),
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        part = folder / f"part{video.suffix}"
        timed(folder, *ffmpeg, "-t", PART_S, "-c", "copy", part)
        part_s = probe(part).duration_s
        plan_s = timed(folder, *textlapse, "plan", part, "--speed", SPEED, "-o", folder / "plan.json")
        skim_s = timed(
            folder, *textlapse, "make", video, "--speed", SPEED, "--style", "skim", "-o", folder / "skim.mp4"
        )
        blind = f"-vf setpts=PTS/{SPEED},fps=30 -an -c:v libx264 -preset veryfast -crf 21".split()
        blind_s = arguments.blind_s or timed(folder, *ffmpeg, *blind, folder / "blind.mp4")
    print("| Command | Time | Against | Ratio |\n|---|---|---|---|")
    print(f"| `plan` with no text | {plan_s:.1f} s | {part_s:.0f} s of video | {plan_s / part_s:.3f} |")
    print(f"| `make --style skim` | {skim_s:.1f} s | ffmpeg, {blind_s:.1f} s | {skim_s / blind_s:.2f} |")


if __name__ == "__main__":
    main()
