"""The options of `textlapse make`, taken from its own parser, as arguments and as a listing's columns."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from textlapse.cli.options import parser
from textlapse.core.times import parse_time
from textlapse.core.tracks import parse_tracks
from textlapse.errors import InputError
from textlapse.text.cells import NO, YES, plain_number

Options = dict[str, Any]

# argparse has no public way to list a parser's arguments.
_VERBS = next(action for action in parser()._actions if isinstance(action, argparse._SubParsersAction))
_MAKE: argparse.ArgumentParser = _VERBS.choices["make"]
ARGUMENTS = {
    action.dest: action
    for action in _MAKE._actions
    if action.option_strings and action.dest not in ("help", "output", "overwrite", "quiet")
}
ALTERNATIVES = [[action.dest for action in g._group_actions] for g in _MAKE._mutually_exclusive_groups]
"""Each is a group of options of which a job takes one."""
# A switch that turns something off has two names: `subtitles` and `no_subtitles`.
COLUMNS = ARGUMENTS | {a.option_strings[-1][2:].replace("-", "_"): a for a in ARGUMENTS.values()}
_STRETCHES = ("keep", "drop")
_NOT_NUMBERS = (None, Path, parse_tracks)
NUMBERS = ["length", *_STRETCHES, *(name for name, a in ARGUMENTS.items() if a.type not in _NOT_NUMBERS)]
_DASH = "[-\N{EN DASH}\N{EM DASH}]"


def is_repeated(action: argparse.Action) -> bool:
    return isinstance(action, argparse._AppendAction)


def is_switch(action: argparse.Action) -> bool:
    return action.nargs in (0, "?")


def value_of(column: str, cell: str, decimal_mark: str = ".") -> Any:
    """What `textlapse.make` is to be given for a cell."""
    action = COLUMNS[column]
    if is_switch(action):
        if cell.lower() in YES | NO:
            return (cell.lower() in YES) == (column == action.dest)
        if action.nargs == 0 or not Path(cell).suffix:
            raise InputError(f"{column} is {cell!r}. Write yes or no.")
    elif column in _STRETCHES:
        return list(_stretches(cell, decimal_mark))
    elif column == "length":
        return parse_time(plain_number(cell, decimal_mark))
    elif action.choices:
        if cell.lower() not in action.choices:
            raise InputError(f"There is no {column} {cell!r}. Choose from {', '.join(action.choices)}.")
        return cell.lower()
    elif callable(action.type):
        try:
            return action.type(plain_number(cell, decimal_mark) if column in NUMBERS else cell)
        except ValueError:
            raise InputError(f"{column} is {cell!r}, which is not a number of the kind it takes.") from None
    return [cell] if is_repeated(action) else cell


def _stretches(cell: str, decimal_mark: str) -> Iterator[str]:
    """A comma divides "1-2,5-6", which has two dashes, and is a decimal mark in "1-2,5"."""
    for part in re.split(r"[;\n]|,(?!\d)", cell):
        for stretch in part.split(",") if len(re.findall(_DASH, part)) > 1 else [part]:
            if stretch.strip():
                yield "-".join(plain_number(end.strip(), decimal_mark) for end in re.split(_DASH, stretch))
