"""Compare the hyperlapse with ffmpeg's blind speed-up followed by vidstab's two passes.

python benchmarks/hyperlapse.py speed LONG.mp4         time and memory at 10x
python benchmarks/hyperlapse.py shaking WALK.mp4...    the Shaking Ratio at 8x

The ffmpeg program must be built with vidstab.
"""

import argparse
import contextlib
import tempfile
from pathlib import Path

import numpy as np
from timing import Cost, blind_speed_up, ffmpeg, textlapse

_ENCODING = ["-an", "-c:v", "libx264", "-preset", "veryfast", "-crf", 21]
_BLIND, _PEER, _OURS = Path("blind.mp4"), Path("vidstab.mp4"), Path("hyperlapse.mp4")


def vidstab() -> list[Cost]:
    transform = "vidstabtransform=smoothing=15:zoom=20:optzoom=0"
    return [
        ffmpeg("-i", _BLIND, "-vf", "vidstabdetect", "-f", "null", "-"),
        ffmpeg("-i", _BLIND, "-vf", transform, *_ENCODING, _PEER),
    ]


def hyperlapse(video: Path, speed: float) -> Cost:
    return textlapse("make", video, "--speed", speed, "--style", "hyperlapse", "-o", _OURS)


def compare_speed(videos: list[Path]) -> None:
    print("| Video | Blind speed-up + vidstab | textlapse | Ratio | Peak memory |\n|---|---|---|---|---|")
    for video in videos:
        ours = hyperlapse(video, 10)
        peer_s = [cost.wall_s for cost in (blind_speed_up(video, 10, _BLIND), *vidstab())]
        times = f"{' + '.join(f'{part_s:.1f}' for part_s in peer_s)} s | {ours.wall_s:.1f} s"
        print(f"| {video.name} | {times} | {ours.wall_s / sum(peer_s):.2f} | {ours.peak_mb:.0f} MB |")


def compare_shaking(videos: list[Path]) -> None:
    from features.evaluate.measures.shaking import shaking

    def show(name: str, figures: np.ndarray) -> None:
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")

    print("| Video | Uniform | vidstab | textlapse |\n|---|---|---|---|")
    total = np.zeros(3)
    for video in videos:
        ffmpeg("-i", video, "-vf", "select=not(mod(n\\,8)),setpts=N/30/TB", "-r", 30, *_ENCODING, _BLIND)
        vidstab()
        hyperlapse(video, 8)
        ratios = np.array([shaking(written).ratio for written in (_BLIND, _PEER, _OURS)])
        show(video.name, ratios)
        total += ratios
    show("Sum", total)
    show("Over uniform's", total / total[0])


def main() -> None:
    comparisons = {"speed": compare_speed, "shaking": compare_shaking}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("comparison", choices=comparisons)
    parser.add_argument("videos", type=Path, nargs="+")
    options = parser.parse_args()
    videos = [video.absolute() for video in options.videos]
    # vidstab's passes meet in a file of the current folder.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        comparisons[options.comparison](videos)


if __name__ == "__main__":
    main()
