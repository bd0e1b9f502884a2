"""The options of `textlapse make` as the columns of a listing, and their values from its cells."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from textlapse.core.options import options_of
from textlapse.errors import InputError
from textlapse.keywords import Making
from textlapse.text.cells import NO, YES, plain_number

Options = dict[str, Any]

OPTIONS = {name: option for name, option in options_of(Making).items() if name != "overwrite"}
"""Those that a job can have. Overwriting is decided for the whole batch."""
COLUMNS = {name: name for name in OPTIONS} | {
    option.flag(name)[2:].replace("-", "_"): name for name, option in OPTIONS.items()
}
"""The keyword of each column. A switch that turns something off has two: `subtitles` and `no_subtitles`."""
NUMBERS = [name for name, option in OPTIONS.items() if option.numeric]
_STRETCHES = ("keep", "drop")
_DASH = "[-\N{EN DASH}\N{EM DASH}]"


def alternatives(name: str) -> set[str]:
    """The options of which a job takes one at most, this one included."""
    one_of = OPTIONS[name].one_of
    return {name, *(other for other, option in OPTIONS.items() if one_of and option.one_of == one_of)}


def value_of(column: str, cell: str, decimal_mark: str = ".") -> Any:
    """What `textlapse.make` is to be given for a cell."""
    option = OPTIONS[COLUMNS[column]]
    if option.is_switch:
        if cell.lower() in YES | NO:
            return (cell.lower() in YES) == (column in OPTIONS)
        if not (option.metavar and Path(cell).suffix):
            raise InputError(f"{column} is {cell!r}. Write yes or no.")
    if column in _STRETCHES:
        return list(_stretches(cell, decimal_mark))
    if option.choices:
        if cell.lower() not in option.choices:
            raise InputError(f"There is no {column} {cell!r}. Choose from {', '.join(option.choices)}.")
        return cell.lower()
    try:
        value = (option.parse or str)(plain_number(cell, decimal_mark) if option.numeric else cell)
    except ValueError:
        raise InputError(f"{column} is {cell!r}, which is not a number of the kind it takes.") from None
    return [value] if option.is_repeated else value


def _stretches(cell: str, decimal_mark: str) -> Iterator[str]:
    """A comma divides "1-2,5-6", which has two dashes, and is a decimal mark in "1-2,5"."""
    for part in re.split(r"[;\n]|,(?!\d)", cell):
        for stretch in part.split(",") if len(re.findall(_DASH, part)) > 1 else [part]:
            if stretch.strip():
                yield "-".join(plain_number(end.strip(), decimal_mark) for end in re.split(_DASH, stretch))
