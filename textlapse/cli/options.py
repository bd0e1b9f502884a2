"""The command line, built from the declarations in `textlapse.keywords`."""

import argparse
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from textlapse.core.options import Option, options_of
from textlapse.errors import InputError
from textlapse.keywords import Common, Making, Planning, Rendering


class Verb(NamedTuple):
    """A command that calls the function of its name in `textlapse.api`."""

    purpose: str
    keywords: type
    ending: str
    """Of its output's default name."""


VERBS = {
    "make": Verb("analyse, plan and render a video, a report or a timeline", Making, "short.mp4"),
    "plan": Verb("stop at the plan, a JSON file that you can edit", Planning, "plan.json"),
    "render": Verb("write a plan as .mp4, .html, .otio or .fcpxml", Rendering, "short.mp4"),
}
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
    return vars(_parser().parse_args(words))


def _is_footage(word: str) -> bool:
    """Unlike Path's, these functions take any text."""
    return os.path.isdir(word) or (os.path.exists(word) and not word.lower().endswith(".html"))  # noqa: PTH110, PTH112


def _parser() -> argparse.ArgumentParser:
    root = _Parser(
        prog="textlapse",
        description="Shorten a long video to an exact length, slowing down where your text applies.",
        epilog=_EXAMPLE,
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = root.add_subparsers(dest="verb", required=True, metavar="COMMAND")
    common = options_of(Common)

    def add_command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")

    def add_quiet(command: argparse.ArgumentParser) -> None:
        command.add_argument("-q", "--quiet", action="store_true", help="show only warnings and errors")

    for name, verb in VERBS.items():
        command = add_command(name, verb.purpose)
        if name == "render":
            command.add_argument("plan", type=Path, metavar="PLAN")
        else:
            command.add_argument(
                "videos", nargs="+", type=path, metavar="VIDEO", help="files or folders, as one recording"
            )
        command.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"default: NAME-{verb.ending}")
        add_options(command, common)
        add_quiet(command)
        own = {key: option for key, option in options_of(verb.keywords).items() if key not in common}
        add_options(command, own, required=["length"])

    demo = add_command("demo", "make a sample video and shorten it")
    add_options(demo, {"overwrite": common["overwrite"]})
    add_quiet(demo)
    demo.add_argument("--folder", type=Path, default=Path("textlapse-demo"), help="default: %(default)s")
    return root


def add_options(
    parser: argparse.ArgumentParser, options: Mapping[str, Option], required: Collection[str] = ()
) -> None:
    """Add an argument for each keyword. `required` holds each `one_of` from which an option must be given."""
    groups: dict[str, Any] = {"": parser}
    alternatives: dict[str, Any] = {}
    for name, option in options.items():
        if option.group not in groups:
            groups[option.group] = parser.add_argument_group(option.group)
        group = groups[option.group]
        if option.one_of and option.one_of not in alternatives:
            alternatives[option.one_of] = group.add_mutually_exclusive_group(
                required=option.one_of in required
            )
        alternatives.get(option.one_of, group).add_argument(
            option.flag(name), dest=name, default=argparse.SUPPRESS, help=option.help, **_action(option)
        )


def _action(option: Option) -> dict[str, Any]:
    value = {"metavar": option.metavar, "type": option.parse, "choices": option.choices}
    if not option.is_switch:
        return {"action": "append" if option.is_repeated else "store", **value}
    if option.negatable:
        return {"action": argparse.BooleanOptionalAction}
    if option.metavar:
        return {"nargs": "?", "const": True, **value}
    return {"action": "store_const", "const": not option.default}


def path(text: str) -> Path:
    """Refuse an empty name, or an unset variable would stand for the current folder."""
    if not text:
        raise ValueError(text)  # argparse says "invalid path value", after this function.
    return Path(text)
