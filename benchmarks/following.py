"""Measure how well `textlapse.plan` follows a text on real files, from decoding to the plan.

python benchmarks/following.py DATA

The pipeline joins each MSR-VTT programme from its clips' features. This check joins the clips into one
file instead, with keyframes every 2 s wherever the cuts fall, and needs the ffmpeg program.
"""

import argparse
import json
import os
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from timing import ffmpeg

import textlapse
from features.evaluate.measures.following import Following, gap_closed, measure
from textlapse.video import probe


def join(clips: list[Path], target: Path) -> None:
    inputs = [word for clip in clips for word in ("-i", clip)]
    squared = "".join(f"[{n}:v]scale=320:240,setsar=1[v{n}];" for n in range(len(clips)))
    graph = squared + "".join(f"[v{n}]" for n in range(len(clips))) + f"concat=n={len(clips)},fps=3"
    ffmpeg(
        *inputs,
        "-filter_complex",
        graph,
        "-preset",
        "ultrafast",
        "-crf",
        18,
        "-g",
        6,
        "-sc_threshold",
        0,
        target,
    )


def share(rows: list[Following], column: str) -> str:
    return f"{100 * sum(getattr(row, column) for row in rows) / sum(row.spans for row in rows):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds msrvtt/programmes.json")
    folder = parser.parse_args().data / "msrvtt"
    rows, watched = defaultdict(list), defaultdict(list)
    named = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TEXTLAPSE_CACHE"] = scratch
        video = Path(scratch) / "programme.mp4"
        for programme in json.loads((folder / "programmes.json").read_bytes()):
            clips = [folder / "videos" / f"{name}.mp4" for name in programme["clips"]]
            join(clips, video)
            edges_s = np.cumsum([0.0, *(probe(clip).duration_s for clip in clips)])
            kind, lines = programme["kind"], programme["text"]
            spans = [(edges_s[n], edges_s[n + 1]) for line in lines if (n := line["clip"]) is not None]
            text = "\n".join(line["sentence"] for line in lines)
            plan = textlapse.plan(video, text=text, speed=12, max_speed=25)
            rows[kind].append(measure(plan, spans, edges_s[-1], 25))
            watched[kind].append(measure(textlapse.plan(video, text=text, speed=10), spans, edges_s[-1]))
            for line, step in zip(lines, plan.steps, strict=True):
                named[kind, line["clip"] is None].append(not step.found)

    print("| Kind | Gap closed | Steps slowed | Steps watchable | Absent named | Present named |")
    print("|---|---|---|---|---|---|")
    for kind, measured in rows.items():
        absent, present = (
            f"{100 * np.mean(flags):.1f}" if (flags := named[kind, a]) else "" for a in (True, False)
        )
        cells = [
            f"{100 * gap_closed(measured):.1f}",
            share(measured, "slowed"),
            share(watched[kind], "watchable"),
        ]
        print(f"| {' | '.join([kind, *cells, absent, present])} |")


if __name__ == "__main__":
    main()
