"""How an option is declared, and its values as people type them. `textlapse.keywords` has the options."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeVar, cast, get_type_hints

from textlapse.errors import InputError

_Keywords = TypeVar("_Keywords", bound=Mapping[str, object])


@dataclass(frozen=True)
class Option:
    """What the command and a batch need to know of a keyword, whose type is `Annotated` with this."""

    help: str
    metavar: str | None = None
    parse: Callable[[str], object] | None = None
    default: object = None
    """True or False makes a switch, which with a `metavar` may also take a value. `()` makes a list."""
    negatable: bool = False
    """A switch with three states: `--NAME` is True, `--no-NAME` is False, and the default is None."""
    choices: Collection[str] | None = None
    group: str = ""
    """Its heading in `--help`."""
    one_of: str = ""
    """Options that share this name exclude each other."""
    numeric: bool = False
    """A spreadsheet may write it with a decimal comma, or with marks between thousands."""

    @property
    def is_switch(self) -> bool:
        """Whether it can be given with no value."""
        return isinstance(self.default, bool) or self.negatable

    @property
    def is_repeated(self) -> bool:
        """Whether it can be given many times."""
        return self.default == ()

    def flag(self, name: str) -> str:
        """Its keyword as the command spells it. A switch that is on by default is `--no-NAME`."""
        return f"--{'no-' * (self.default is True)}{name.replace('_', '-')}"


def options_of(keywords: type) -> dict[str, Option]:
    """The declaration of each key of a TypedDict, in order."""
    hints = get_type_hints(keywords, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items()}


def with_defaults(verb: str, given: _Keywords, keywords: type[_Keywords]) -> _Keywords:
    """Fill in every keyword. An unknown one is refused, as Python does for a signature that lists them."""
    defaults: dict[str, Any] = {name: option.default for name, option in options_of(keywords).items()}
    for name in given:
        if name not in defaults:
            from difflib import get_close_matches

            hint = "".join(f". Did you mean {near!r}?" for near in get_close_matches(name, defaults, 1))
            raise TypeError(f"{verb}() got an unexpected keyword argument {name!r}{hint}")
    return cast(_Keywords, defaults | dict(given))


def parse_tracks(text: str) -> int | tuple[int, ...] | Literal["all"]:
    """Audio tracks from `2`, `1,2` or `all`."""
    if text.strip().lower() == "all":
        return "all"
    if not re.fullmatch(r"\s*\d{1,9}\s*(,\s*\d{1,9}\s*)*", text):
        raise InputError(f"Cannot read {text!r} as audio tracks. Write --audio-track like 2, 1,2 or all.")
    numbers = tuple(map(int, text.split(",")))
    return numbers if len(numbers) > 1 else numbers[0]


# These raise ValueError, and argparse puts the function's name in its message: "invalid speed value: 'fast'".


def speed(text: str) -> float:
    """From `10` or `10x`."""
    return float(text.lower().removesuffix("x"))


def size(text: str) -> int | tuple[int, int]:
    """From `720`, `720p` or `1280x720`."""
    width, by, height = text.lower().partition("x")
    return (int(width), int(height)) if by else int(width.removesuffix("p"))


def rate(text: str) -> float:
    """From `29.97` or `30000/1001`."""
    try:
        return float(Fraction(text))
    except ArithmeticError as error:
        raise ValueError(text) from error
