"""What Prefect and Dask cost, beside a plain loop over the library.

    python benchmarks/orchestration.py batch FOLDER    shorten 20 five-minute videos
    python benchmarks/orchestration.py tiny FOLDER     decode 2,000 tiny videos, as the frames stage

The videos are made in FOLDER and kept. Each side runs as a whole process with an empty feature cache, and
`--side` runs only one. With `make ui` running, the UI is fed too, but its server's time is not counted.
"""

import argparse
import shutil
from pathlib import Path

from timing import python

COUNTS = {"batch": 20, "tiny": 2000}

PLAIN = {
    "batch": """
import pathlib, textlapse, textlapse.demo
for video in sorted(pathlib.Path("videos").iterdir()):
    textlapse.make(video, pathlib.Path("out", video.name), text=textlapse.demo.TEXT, speed=10)
""",
    "tiny": """
import pathlib
from features.frames import write_frames
from features.video import Video
for video in sorted(pathlib.Path("videos").iterdir()):
    write_frames(Video(video.name, "own", "video", video), pathlib.Path("out/frames", video.name))
""",
}


def make_videos(kind: str, folder: Path, count: int) -> None:
    """Copies of one video, each with an MP4 padding box of its own so that no cache takes it for another."""
    from textlapse import demo

    original = folder / f"{kind}.mp4"
    shutil.rmtree(folder / "videos", ignore_errors=True)
    (folder / "videos").mkdir(parents=True)
    if not original.exists():
        tiny = {"photos": ["cat"], "seconds_each": 1, "size": (64, 36), "fps": 4}
        demo.write_sample(original, **(tiny if kind == "tiny" else {"seconds_each": 25}))
    for number in range(count):
        padding = (16).to_bytes(4) + b"free" + number.to_bytes(8)
        (folder / "videos" / f"{number:05}.mp4").write_bytes(original.read_bytes() + padding)


def described(folder: Path, *arguments: str) -> str:
    cost = python(*arguments, folder=folder, cache=folder / "cache")
    return f"{cost.wall_s:.1f} s, {cost.cpu_s:.1f} s of CPU, at most {cost.peak_mb:.0f} MB"


def orchestrated(kind: str, folder: Path) -> str:
    from textlapse import demo

    if kind == "batch":
        return described(
            folder, "-m", "flows", "batch", "videos", "-o", "out", "--text", demo.TEXT, "--speed=10"
        )
    (folder / "params.yaml").write_text("seed: 0\ncorpus: {data: videos}\n")
    print("corpus stage:", described(folder, "-m", "flows", "corpus"))
    return described(folder, "-m", "flows", "frames")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=COUNTS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--videos", type=int)
    parser.add_argument("--side", choices=["plain", "orchestrated"])
    arguments = parser.parse_args()
    kind, count = arguments.kind, arguments.videos or COUNTS[arguments.kind]
    folder = arguments.folder.resolve() / f"orchestration-{kind}"
    make_videos(kind, folder, count)
    for side in [arguments.side] if arguments.side else ["plain", "orchestrated"]:
        for name in ("out", "cache"):
            shutil.rmtree(folder / name, ignore_errors=True)
            (folder / name).mkdir()
        result = described(folder, "-c", PLAIN[kind]) if side == "plain" else orchestrated(kind, folder)
        print(f"{side}, {count} videos: {result}")


if __name__ == "__main__":
    main()
