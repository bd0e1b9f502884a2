"""Steadiness: the Shaking Ratio of videos that are really written, by each way of choosing their frames."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from PIL import Image

from features.evaluate import methods
from features.evaluate.measures.shaking import shaking
from features.evaluate.statistics import Measure
from features.evaluate.stored import StoredJob
from features.evaluate.suites import Row, Run
from features.evaluate.suites.following import Speed
from features.settings import Settings
from features.store import Store
from features.video import Video
from textlapse.core.plan import Plan
from textlapse.export.frame_times import frame_times
from textlapse.export.video import write_video
from textlapse.pace import Target
from textlapse.storage.folders import digest_of_json
from textlapse.video import Source, probe, read_frames, to_array, write_mp4
from textlapse.video.output import output_fps, output_size

TITLE = "Steadiness"
BASELINE = "uniform"
NOTES = """\
The Shaking Ratio is how far a homography from ORB matches moves the centre from one written frame to the
next, over half the diagonal. A failed pair has no homography and counts as 50%. An uneven hop is under a
third of the speed-up or over three times it, as a repeated frame is. `hyperlapse` is `miff` stabilised, and
every stabilised row uses textlapse's stabiliser."""
PUBLISHED = """\
Published by Ramos et al. at 10x, the Shaking Ratio of MSH is 0.87 of uniform's on UT Egocentric, 0.40 on the
Semantic Dataset and 0.39 on EgoSequences."""
MEASURES = [
    Measure("of_uniform", "Over uniform's", lambda means: means["shaking"] / means["uniform"], 1, 2),
    Measure("shaking", "Shaking Ratio %", scale=1, digits=2),
    Measure("failed", "Failed pairs %"),
    Measure("uneven", "Uneven hops %"),
    Measure("output_speed", "Speed-up", scale=1, digits=2),
]
OVERLAID_FRAMES = 4
OVERLAID_METHODS = (BASELINE, "hyperlapse")


class Options(Settings, frozen=True):
    speed: Speed
    videos: list[str]
    """Patterns for their names."""


def cases(run: Run, options: Options) -> Iterator[Video]:
    """The videos whose names match."""
    for name in run.store.videos().query("layout == 'own'").video:
        if any(fnmatchcase(name, pattern) for pattern in options.videos):
            yield run.store.file(name)


def measure(case: Video, run: Run, options: Options) -> list[Row]:
    """Write the video by each method, plain and stabilised, and measure what was written."""
    source = probe(case.path)
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        written = Path(folder, "written.mp4")
        for method, plan in _plans(run.job([case.name], recording=(source,)), options.speed):
            figures[method] = _figures(source, plan, written, options.speed)
            if method in OVERLAID_METHODS:
                _write_overlay(probe(written), overlay_path(run.store, case.name, method))
    shared: Row = {
        "benchmark": f"{options.speed:g}x",
        "video": case.name,
        "uniform": figures[BASELINE]["shaking"],
    }
    return [{**shared, "method": method, **row} for method, row in figures.items()]


def overlay_path(store: Store, video: str, method: str) -> Path:
    """Where the suite leaves its picture of a few overlaid frames, for the report."""
    return store.folder("evaluate") / "overlays" / f"{digest_of_json(video)[:16]}-{method}.png"


def _plans(job: StoredJob, speed: float) -> Iterator[tuple[str, Plan]]:
    target = Target.resolve(job.duration_s, speed=speed)
    for style, plain, stabilised in (
        (BASELINE, BASELINE, "uniform, stabilised"),
        ("msh", "msh", "msh, stabilised"),
        ("hyperlapse", "miff", "hyperlapse"),
    ):
        plan = methods.plan(replace(job, style=style), target)
        yield plain, replace(plan, steady=False)
        yield stabilised, replace(plan, steady=True)


def _figures(source: Source, plan: Plan, written: Path, speed: float) -> dict[str, float]:
    fps, size = output_fps([source]), output_size([source])
    time_s, _ = frame_times(plan, [source], fps)
    if plan.steady:
        write_video(plan, written, recording=[source])
    else:
        # The renderer would take neighbouring frames where they are cheaper to decode.
        write_mp4(written, read_frames([source], time_s, size=size), size=size, fps=fps)
    hops = np.diff(source.index.frame_at(time_s)) * float(fps / source.fps)
    result = shaking(written)
    return {
        "shaking": result.ratio,
        "failed": result.failed,
        "uneven": float(np.mean((hops < speed / 3) | (hops > 3 * speed))),
        "output_speed": source.duration_s / plan.length_s,
    }


def _write_overlay(written: Source, target: Path) -> None:
    """The mean of a few frames in a row from the middle."""
    time_s = written.index.time_s[len(written.index.time_s) // 2 :][:OVERLAID_FRAMES]
    pictures = read_frames([written], time_s, size=output_size([written], 240), layout="rgb24")
    target.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.mean(list(map(to_array, pictures)), axis=0).astype(np.uint8)).save(target)
