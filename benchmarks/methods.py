"""Time every command, scorer and style through each interface, beside ffmpeg's blind speed-up.

python benchmarks/methods.py VIDEO [NAME...] [--through command python batch]

The feature cache is empty for each run. The command and the batch, of one job, are timed as whole
processes. In Python the call is timed, in a process that has made the same call on a tiny video before.
The hyperlapse's own peer adds vidstab's two passes, and is timed by hyperlapse.py.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

from timing import blind_speed_up, ffmpeg, python, textlapse

SPEED = 10
POSTS = "I love that fountain\nWhat a beautiful fountain in the square\nI hate cleaning the kitchen\n"
TEXT = {"text": "a fountain"}


class Case(NamedTuple):
    options: dict[str, str | bool]
    verb: str = "make"
    output: str = "short.mp4"


CASES = {
    "clip": Case(TEXT),
    "preview": Case({**TEXT, "preview": True}),
    "report": Case({**TEXT, "report": True}),
    "control": Case({**TEXT, "keep": "1-2", "drop": "3-5", "avoid": "a kitchen", "captions": True}),
    "no-speech": Case({**TEXT, "speech": False}),
    "speech": Case({**TEXT, "speech": True}),
    "posts": Case({"posts": "posts.txt"}),
    "topics": Case({"posts": "posts.txt", "scorer": "topics"}),
    "vdan-t": Case({**TEXT, "scorer": "vdan-t"}),
    "agent": Case({**TEXT, "style": "agent"}),
    "highlight": Case({}),
    "timelapse": Case({"style": "timelapse"}),
    "skim": Case({"style": "skim"}),
    "hyperlapse": Case({"style": "hyperlapse"}),
    "plan": Case(TEXT, "plan", "plan.json"),
    "render": Case({}, "render"),
    "render-html": Case({}, "render", "report.html"),
    "render-otio": Case({}, "render", "cut.otio"),
    "render-fcpxml": Case({}, "render", "cut.fcpxml"),
}
_CALLS = """
import pathlib, time, textlapse
for given in {inputs!r}:
    start_s = time.perf_counter()
    textlapse.{case.verb}(given, {case.output!r}, overwrite=True, **{options!r})
pathlib.Path("seconds").write_text(str(time.perf_counter() - start_s))
"""


def keywords(case: Case) -> dict[str, object]:
    return {**case.options} if case.verb == "render" else {**case.options, "speed": SPEED}


def flags(case: Case) -> list[str]:
    return [
        f"--{'no-' * (not value)}{name}" if isinstance(value, bool) else f"--{name}={value}"
        for name, value in keywords(case).items()
    ]


def given(case: Case, video: Path) -> str:
    return str(video.with_suffix(".json") if case.verb == "render" else video)


def through_command(case: Case, video: Path, scratch: Path) -> str:
    arguments = [case.verb, given(case, video), *flags(case), "-o", case.output, "--overwrite", "--quiet"]
    cost = python("-m", "textlapse", *arguments, folder=scratch)
    return f"{cost.wall_s:.1f} s, {cost.peak_mb:.0f} MB"


def through_python(case: Case, video: Path, scratch: Path) -> str:
    inputs = [given(case, scratch / "tiny.mp4"), given(case, video)]
    python("-c", _CALLS.format(case=case, inputs=inputs, options=keywords(case)), folder=scratch)
    return f"{float((scratch / 'seconds').read_text()):.1f} s"


def through_batch(case: Case, video: Path, scratch: Path) -> str:
    if case.verb != "make":
        return ""
    (scratch / "jobs.csv").write_text(f"video\n{video.name}\n")
    with tempfile.TemporaryDirectory() as results:
        cost = python("-m", "flows", "batch", "jobs.csv", "-o", results, *flags(case), folder=scratch)
    return f"{cost.wall_s:.1f} s"


INTERFACES = {"command": through_command, "python": through_python, "batch": through_batch}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(CASES)}")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        video, tiny = scratch / f"video{options.video.suffix}", scratch / "tiny.mp4"
        video.symlink_to(options.video.absolute())
        ffmpeg("-i", video, "-t", 20, "-s", "160x90", tiny)
        (scratch / "posts.txt").write_text(POSTS)
        for source in (tiny, video):
            textlapse("plan", source, *flags(CASES["plan"]), "-o", source.with_suffix(".json"), "--quiet")
        print(f"ffmpeg takes {blind_speed_up(video, SPEED, scratch / 'blind.mp4').wall_s:.1f} s.\n")
        print(f"| Case | {' | '.join(options.through)} |\n|---{'|---' * len(options.through)}|")
        for name in options.names or CASES:
            cells = [INTERFACES[way](CASES[name], video, scratch) for way in options.through]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
