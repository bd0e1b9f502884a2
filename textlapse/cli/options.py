"""The command's options. Their names are the library's, and so are their defaults."""

import argparse
import os
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

from textlapse.core.tracks import parse_tracks
from textlapse.errors import InputError
from textlapse.methods import DEVICES, SCORERS, STYLES

_EXAMPLE = "example:\n  textlapse make lasagne.mp4 --text-file recipe.md --length 1:30 -o short.mp4"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            **settings,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print("textlapse", version("textlapse"))
        parser.exit()


def parse(arguments: Sequence[str]) -> dict[str, Any]:
    """The verb, and the keywords for it."""
    words = list(arguments)
    end = words.index("--") if "--" in words else len(words)
    if "--report" in words[: end - 1] and _is_footage(words[(place := words.index("--report")) + 1]):
        # As the last option, it has nothing to take for the report's name.
        words.insert(end - 1, words.pop(place))
    return vars(parser().parse_args(words))


def _is_footage(word: str) -> bool:
    """Unlike Path's, these functions take any text."""
    return os.path.isdir(word) or (os.path.exists(word) and not word.lower().endswith(".html"))  # noqa: PTH110, PTH112


def parser() -> argparse.ArgumentParser:
    root = _Parser(
        prog="textlapse",
        description="Shorten a long video to an exact length, slowing down where your text applies.",
        epilog=_EXAMPLE,
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    verbs = root.add_subparsers(dest="verb", required=True, metavar="COMMAND")

    def verb(name: str, purpose: str, output: str | None = None) -> argparse.ArgumentParser:
        command = verbs.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        if output:
            command.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"default: NAME-{output}")
            command.add_argument(
                "--audio-track",
                type=parse_tracks,
                metavar="N",
                help="from 1; 1,2 or all to mix; default: the one a player picks",
            )
            command.add_argument(
                "--no-subtitles",
                dest="subtitles",
                action="store_false",
                help="neither use nor write subtitles",
            )
        command.add_argument("--overwrite", action="store_true", help="replace an output that exists")
        command.add_argument("-q", "--quiet", action="store_true", help="show only warnings and errors")
        return command

    make = verb("make", "analyse, plan and render a video, a report or a timeline", "short.mp4")
    _add_planning(make)
    _add_rendering(make)
    make.add_argument(
        "--report", nargs="?", const=True, metavar="FILE.html", help="also write a web page about it"
    )
    _add_planning(verb("plan", "stop at the plan, a JSON file that you can edit", "plan.json"))
    render = verb("render", "write a plan as .mp4, .html, .otio or .fcpxml", "short.mp4")
    render.add_argument("plan", type=Path, metavar="PLAN")
    _add_rendering(render)
    demo = verb("demo", "make a sample video and shorten it")
    demo.add_argument("--folder", type=Path, default=Path("textlapse-demo"), help="default: %(default)s")
    return root


def _add_planning(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "videos", nargs="+", type=path, metavar="VIDEO", help="files or folders, as one recording"
    )
    text = command.add_argument_group("what to slow down for").add_mutually_exclusive_group()
    text.add_argument("--text", help="a phrase, or steps one a line")
    text.add_argument("--text-file", type=Path, metavar="FILE", help="text, Markdown or a saved web page")
    text.add_argument(
        "--posts", type=Path, metavar="FILE", help="your posts: an X, Mastodon or Bluesky export"
    )

    pace = command.add_argument_group("how short")
    length = pace.add_mutually_exclusive_group(required=True)
    length.add_argument("--length", metavar="TIME", help="of the result: 90, 90s, 2m or 1:30")
    length.add_argument("--speed", type=speed, metavar="N", help="the average speed-up")
    pace.add_argument("--max-speed", type=speed, metavar="N", help="default: 8 times the average")

    control = command.add_argument_group("control (each may be repeated)")
    control.add_argument(
        "--keep", action="append", metavar="FROM-TO", help="play 12:30-13:10 at normal speed"
    )
    control.add_argument("--drop", action="append", metavar="FROM-TO", help="leave a stretch out")
    control.add_argument("--avoid", action="append", metavar="TEXT", help="hurry past whatever matches")

    method = command.add_argument_group("method")
    method.add_argument(
        "--scorer",
        choices=SCORERS,
        help="default: clip, or highlight with no text; vdan-s and vdan-m need --weights",
    )
    method.add_argument("--style", choices=STYLES, help="default: fastforward")
    method.add_argument(
        "--weights", type=Path, metavar="PATH", help="from the pipeline, for a trained scorer"
    )
    method.add_argument("--speech", action="store_true", help="transcribe the sound, and use what is said")
    method.add_argument("--device", choices=DEVICES, help="default: auto")


def _add_rendering(command: argparse.ArgumentParser) -> None:
    video = command.add_argument_group("the video written")
    video.add_argument(
        "--size", type=size, help="720, or 1280x720 to fit into; default: the source's, up to 4K"
    )
    video.add_argument(
        "--fps", type=rate, metavar="RATE", help="default: the source's, divided down to 60 or less"
    )
    video.add_argument("--quality", type=int, metavar="CRF", help="from 1 (best) to 51; default: 21")
    video.add_argument("--preview", action="store_true", help="small and quick: 360p, up to 15 fps")
    video.add_argument("--captions", action="store_true", help="show each step's text in the picture")


# argparse names a converter in its message: "invalid speed value: 'fast'".


def path(text: str) -> Path:
    if not text:  # An unset variable must not stand for the current folder.
        raise ValueError(text)
    return Path(text)


def speed(text: str) -> float:
    return float(text.lower().removesuffix("x"))


def size(text: str) -> int | tuple[int, int]:
    width, by, height = text.lower().partition("x")
    return (int(width), int(height)) if by else int(width.removesuffix("p"))


def rate(text: str) -> float:
    try:
        return float(Fraction(text))
    except ArithmeticError as error:
        raise ValueError(text) from error
