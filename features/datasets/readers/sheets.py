"""A CSV of named columns that a person keeps in a spreadsheet. What cannot be read for sure is refused."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from textlapse.errors import InputError
from textlapse.storage.text_files import read_text
from textlapse.text.cells import decimal_mark
from textlapse.text.tables import Table


@dataclass(frozen=True)
class Sheet:
    rows: dict[int, dict[str, str]]
    """Those that are not blank, by line number, each keyed by column names such as `max_speed`."""
    delimiter: str

    def decimal_mark(self, columns: Collection[str]) -> str:
        """For reading the numbers in `columns`."""
        numbers = (cell for row in self.rows.values() for name, cell in row.items() if name in columns)
        return decimal_mark(numbers, self.delimiter)


def may_be_misread(time: str) -> bool:
    """A spreadsheet takes 1:30 for an hour and a half, and saves it as 01:30:00."""
    return bool(re.fullmatch(r"(?!0+:00:)\d+:\d\d:00(?:[.,]0+)?(?:\s*[AP]M)?", time, re.IGNORECASE))


def read_csv(path: Path, columns: Collection[str]) -> Sheet:
    """The header is known by `columns`."""
    try:
        table = Table.find(read_text(path).replace("\0", ""), columns, needs_header=True)
        rows = list(table.rows(strict=True))
    except csv.Error as place:
        raise InputError(
            f"{path}, {place}: a double quote is not closed where its cell ends. "
            "Put quotes round the whole cell, and double any inside it."
        ) from None
    if not table.header:
        raise InputError(f"{path} has no header. Name its columns in a first row: {', '.join(columns)}.")
    names = [_name(cell) for cell in table.header]
    if twice := next((name for name in columns if names.count(name) > 1), None):
        raise InputError(f"{path} has two columns named {twice}. Keep one.")
    # The first column of a table that pandas or R wrote is its row numbers, and has no name.
    first = int(not names[0] and all(cells[0].isdecimal() for _, cells in rows))
    sheet = Sheet({}, table.delimiter)
    for line, cells in rows:
        with at_line(path, line):
            cells += [""] * (len(names) - len(cells))
            named = list(zip([*names, *[""] * (len(cells) - len(names))], cells, strict=True))[first:]
            if any(cell and not name for name, cell in named):
                raise InputError(
                    "there are more cells than columns. Name every column, "
                    f"and put double quotes round a text that holds {table.delimiter!r}."
                )
        sheet.rows[line] = {name: cell for name, cell in named if name}
    return sheet


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Say where an `InputError` arose."""
    try:
        yield
    except InputError as fault:
        raise InputError(f"{path}, line {line}: {fault}") from None


def _name(cell: str) -> str:
    # Any unit but seconds stays in the name, so that "start (ms)" is not taken for `start`.
    name = re.sub(r"[(\[](?:s|secs?|seconds)[)\]]", "", cell.lower())
    return "_".join(re.findall(r"[^\W_]+", name))
