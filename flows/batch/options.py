"""The options of `textlapse make`, taken from its own parser, as arguments and as a listing's columns."""

import argparse
import re
from pathlib import Path
from typing import Any

from textlapse.cli.options import parser
from textlapse.clock import parse_time
from textlapse.errors import InputError
from textlapse.text.cells import NO, YES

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
NUMBERS = [
    name
    for name, action in ARGUMENTS.items()
    if action.type not in (None, Path) or action.metavar in ("TIME", "FROM-TO")
]


def is_repeated(action: argparse.Action) -> bool:
    return isinstance(action, argparse._AppendAction)


def is_switch(action: argparse.Action) -> bool:
    return action.nargs in (0, "?")


def value_of(column: str, cell: str) -> Any:
    """What `textlapse.make` is to be given for a cell."""
    action = COLUMNS[column]
    if is_switch(action):
        if cell.lower() in YES | NO:
            return (cell.lower() in YES) == (column == action.dest)
        if action.nargs == 0 or not Path(cell).suffix:
            raise InputError(f"{column} is {cell!r}. Write yes or no.")
    elif action.metavar == "FROM-TO":
        return [stretch.strip() for stretch in re.split(r"[;,\n]", cell) if stretch.strip()]
    elif action.metavar == "TIME":
        return parse_time(cell)
    elif action.choices:
        if cell.lower() not in action.choices:
            raise InputError(f"There is no {column} {cell!r}. Choose from {', '.join(action.choices)}.")
        return cell.lower()
    elif callable(action.type):
        try:
            return action.type(cell)
        except ValueError:
            raise InputError(f"{column} is {cell!r}, which is not a number of the kind it takes.") from None
    return [cell] if is_repeated(action) else cell
