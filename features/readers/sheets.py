"""A CSV of named columns that a person keeps in a spreadsheet. What cannot be read for sure is refused."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from textlapse.errors import InputError
from textlapse.text.cells import decimal_mark, plain_number
from textlapse.text.decoding import read_text
from textlapse.text.tables import Table


def read_csv(
    path: Path, columns: Collection[str], numbers: Collection[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not blank, with its line number, keyed by column names such as `max_speed`.

    The header is known by `columns`. The cells of `numbers` come as `plain_number` writes them.
    """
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
    numeric = [cell for _, row in rows for name, cell in zip(names, row, strict=False) if name in numbers]
    mark = decimal_mark(numeric, table.delimiter)
    for line, cells in rows:
        with at_line(path, line):
            cells += [""] * (len(names) - len(cells))
            named = list(zip([*names, *[""] * (len(cells) - len(names))], cells, strict=True))[first:]
            if any(cell and not name for name, cell in named):
                raise InputError(
                    "there are more cells than columns. Name every column, "
                    f"and put double quotes round a text that holds {table.delimiter!r}."
                )
            row = {n: plain_number(cell, mark) if n in numbers else cell for n, cell in named if n}
        yield line, row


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
