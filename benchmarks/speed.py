"""Time the whole job beside ffmpeg's blind speed-up, and measure its memory.

python benchmarks/speed.py LONG.mp4 [CASE...]

LONG.mp4 is ten minutes of 1080p30 H.264 with a keyframe every 2 s. The other inputs are made from it with
the ffmpeg program, and kept in --work if that is given.
"""

import argparse
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from timing import blind_speed_up, ffmpeg, textlapse

_X264 = "-c:v libx264 -preset superfast -b:v 12M -sc_threshold 0 -bf 2 -c:a copy"
_X265 = "-c:v libx265 -preset ultrafast -b:v 40M -x265-params log-level=error:keyint=30:scenecut=0 -c:a copy"
_HLG = "zscale=3840:2160:min=709:pin=709:tin=709:m=2020_ncl:p=2020:t=arib-std-b67,format=yuv420p10le"
_HLG_TAGS = "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67"


class Case(NamedTuple):
    speed: float
    recipes: tuple[str, ...] = ()
    """ffmpeg options that make the input in turn, where {} is the file so far."""
    text: str = "a fountain"


CASES = {
    "10x": Case(10),
    "30x": Case(30),
    "30-seconds": Case(10, ("-ss 44 -i {} -t 30 -c copy",)),
    "2x": Case(2, ("-i {} -t 120 -c copy",)),
    "mostly-matching": Case(10, ("-i {} -t 240 -c copy",), "a street\na kitchen\na fountain\ntrees\na path"),
    "keyframes-10s": Case(10, (f"-i {{}} -t 120 {_X264} -g 300", "-stream_loop 1 -i {} -c copy")),
    "4k-hevc": Case(10, (f"-ss 38 -i {{}} -t 20 -s 3840x2160 {_X265}", "-stream_loop 2 -i {} -c copy")),
    "4k-hevc-hdr": Case(
        10, (f"-ss 46 -i {{}} -t 10 -vf {_HLG} {_HLG_TAGS} {_X265}", "-stream_loop 5 -i {} -c copy")
    ),
    "100-minutes": Case(30, ("-stream_loop 9 -i {} -c copy",)),
}
_NEW_TEXTS = ("a kitchen", "trees", "a street", "a path in a forest", "people walk past a building")


def prepare(name: str, video: Path, work: Path) -> Path:
    for number, recipe in enumerate(CASES[name].recipes):
        made = work / f"{name}-{number}.mp4"
        if not made.exists():
            ffmpeg(*(video if word == "{}" else word for word in recipe.split()), made)
        video = made
    return video


def measure(name: str, video: Path, scratch: Path) -> None:
    case, cache = CASES[name], scratch / name
    ours = textlapse(
        "make", video, "--text", case.text, "--speed", case.speed, "-o", scratch / "short.mp4", cache=cache
    )
    if name == "100-minutes":  # The question here is whether time and memory stay in proportion.
        print(f"| {name} | | {ours.wall_s:.1f} s | | {ours.peak_mb:.0f} MB |", flush=True)
        return
    peer_s = blind_speed_up(video, case.speed, scratch / "blind.mp4").wall_s
    times = f"{peer_s:.1f} s | {ours.wall_s:.1f} s | {ours.wall_s / peer_s:.2f}"
    print(f"| {name} | {times} | {ours.peak_mb:.0f} MB |", flush=True)
    if name == "10x":
        plan = ["plan", video, "--speed", 10, "-o", scratch / "plan.json", "--text"]
        plan_s = statistics.median(textlapse(*plan, text, cache=cache).wall_s for text in _NEW_TEXTS)
        print(f"| plan, new text | {peer_s:.1f} s | {plan_s:.2f} s | {plan_s / peer_s:.4f} | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"default: all of {', '.join(CASES)}")
    parser.add_argument("--work", type=Path)
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        textlapse("demo", "--folder", scratch, "--quiet")  # Puts the models in place.
        print("| Case | ffmpeg | textlapse | Ratio | Peak memory |\n|---|---|---|---|---|")
        for name in options.cases or CASES:
            measure(name, prepare(name, options.video, options.work or scratch), scratch)


if __name__ == "__main__":
    main()
