"""Time `plan --scorer topics` against the video's running time.

python benchmarks/topics.py LONG.mp4
"""

import argparse
import tempfile
from pathlib import Path

from timing import textlapse

from textlapse.video import probe

_POSTS = "I love that fountain\nWhat a beautiful fountain in the square\nI hate cleaning the kitchen\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    video = parser.parse_args().video
    duration_s = probe(video).duration_s
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "posts.txt").write_text(_POSTS)
        plan = [
            "--scorer",
            "topics",
            "--posts",
            scratch / "posts.txt",
            "--speed",
            10,
            "-o",
            scratch / "plan.json",
        ]
        # Puts the models, the vocabulary and the topics in place.
        textlapse("demo", "--folder", scratch, "--quiet")
        textlapse("plan", min(scratch.glob("*.mp4")), *plan, "--quiet")
        print("| Feature cache | Time | Over the running time | Peak memory |\n|---|---|---|---|")
        for state in ("empty", "warm"):
            cost = textlapse("plan", video, *plan, "--quiet", cache=scratch / "cache")
            print(
                f"| {state} | {cost.wall_s:.1f} s | {cost.wall_s / duration_s:.3f} | {cost.peak_mb:.0f} MB |"
            )


if __name__ == "__main__":
    main()
