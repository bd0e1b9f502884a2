"""Time every scorer and style as a whole `make` with an empty feature cache, beside ffmpeg's blind speed-up.

python benchmarks/methods.py VIDEO [NAME...]

The hyperlapse's own peer adds vidstab's two passes, and is timed by hyperlapse.py.
"""

import argparse
import tempfile
from pathlib import Path

from timing import blind_speed_up, textlapse

from textlapse.video import probe

SPEED = 10
POSTS = "I love that fountain\nWhat a beautiful fountain in the square\nI hate cleaning the kitchen\n"
TEXT = ["--text", "a fountain"]


def commands(posts: Path) -> dict[str, list[object]]:
    return {
        "clip": ["make", *TEXT],
        "preview": ["make", *TEXT, "--preview"],
        "report": ["make", *TEXT, "--report"],
        "posts": ["make", "--posts", posts],
        "agent": ["make", *TEXT, "--scorer", "vdan-t", "--style", "agent"],
        "timelapse": ["make", "--style", "timelapse"],
        "skim": ["make", "--style", "skim"],
        "hyperlapse": ["make", "--style", "hyperlapse"],
        "plan-topics": ["plan", "--posts", posts, "--scorer", "topics"],
        "plan-highlight": ["plan"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(commands(Path()))}")
    parser.add_argument("--blind-s", type=float, help="ffmpeg's time, if it has just been measured")
    options = parser.parse_intermixed_args()
    duration_s = probe(options.video).duration_s
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "posts.txt").write_text(POSTS)
        known = commands(scratch / "posts.txt")
        peer_s = options.blind_s or blind_speed_up(options.video, SPEED, scratch / "blind.mp4").wall_s
        print(f"ffmpeg takes {peer_s:.1f} s for {duration_s:.0f} s of video.\n")
        print("| Command | Time | Over ffmpeg | Over the running time | Peak memory |\n|---|---|---|---|---|")
        for name in options.names or known:
            verb, *rest = known[name]
            output = scratch / ("plan.json" if verb == "plan" else "short.mp4")
            wall_s, peak_mb = textlapse(verb, options.video, *rest, "--speed", SPEED, "-o", output, "--quiet")
            ratios = f"{wall_s / peer_s:.2f} | {wall_s / duration_s:.3f}"
            print(f"| {name} | {wall_s:.1f} s | {ratios} | {peak_mb:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
