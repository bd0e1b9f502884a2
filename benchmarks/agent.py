"""Time `make --scorer vdan-t --style agent`, with an empty feature cache, beside ffmpeg's blind speed-up.

python benchmarks/agent.py LONG.mp4 [--speeds 10 30]
"""

import argparse
import tempfile
from pathlib import Path

from timing import blind_speed_up, textlapse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--text", default="a fountain")
    parser.add_argument("--speeds", type=float, nargs="+", default=[10, 30])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        textlapse("demo", "--folder", scratch, "--quiet")  # Puts the models in place.
        make = ["make", options.video, "--text", options.text, "--scorer", "vdan-t", "--style", "agent"]
        print("| Speed-up | ffmpeg | textlapse | Ratio | Peak memory |\n|---|---|---|---|---|")
        for speed in options.speeds:
            ours = textlapse(*make, "--speed", speed, "-o", scratch / "short.mp4")
            peer_s = blind_speed_up(options.video, speed, scratch / "blind.mp4").wall_s
            times = f"{peer_s:.1f} s | {ours.wall_s:.1f} s | {ours.wall_s / peer_s:.2f}"
            print(f"| {speed:g}x | {times} | {ours.peak_mb:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
