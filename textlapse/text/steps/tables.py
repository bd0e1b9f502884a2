"""The steps in a table, one a row."""

import csv
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from itertools import zip_longest

from textlapse.text.markup import one_line, visible
from textlapse.text.splitting import has_words
from textlapse.text.steps.markers import without_bullet, without_number
from textlapse.text.steps.nesting import join_parts
from textlapse.text.steps.wording import is_imperative
from textlapse.text.tables import Row, Table, plain_name

# Names of columns, best first.
_TEXT = ("instruction", "instructions", "text", "sentence", "description", "directions", "action")
_STEP = ("step", "steps")
_ASIDE = re.compile(r"(?:tip|note|hint|comment|remark|ingredient|tool|time|duration)s?")


def table_steps(text: str, *, is_csv: bool) -> list[str] | None:
    """None for a text that is only lines."""
    try:
        table = Table.find(text, _TEXT + _STEP)
        if table.header and _is_among_steps(table):
            table = replace(table, header=[], header_line=0)
        rows = [row for _, row in table.rows()]
    except csv.Error:
        return None
    if not is_csv and not table.is_named(_TEXT + _STEP):
        return None
    cells = _under_header(table, rows) if table.header else _whole_rows(table, rows)
    lines = (one_line(visible(cell)) for cell in cells)
    return [_unmarked(line) for line in lines if has_words(line)]


def _is_among_steps(table: Table) -> bool:
    """Whether the header is a step with a column's name in it. One command above it may be a title."""
    above = table.text.split("\n")[: table.header_line - 1]
    return any(map(_is_step, table.header)) or sum(map(_is_step, above)) > 1


def _is_step(text: str) -> bool:
    return is_imperative(text, strict=True) or bool(without_number(text))


def _under_header(table: Table, rows: list[Row]) -> Iterable[str]:
    """From the columns named for steps; with no column for their text, from all that hold words."""
    names = list(map(plain_name, table.header))
    columns = zip(names, zip_longest(*rows, fillvalue=""), strict=False)
    worded = [at for at, (_, cells) in enumerate(columns) if any(map(_has_prose, cells))]
    if (text_at := table.column(_TEXT)) in worded:
        chosen = [at for at in worded if at == text_at or names[at] in _STEP]
    else:
        chosen = [at for at in worded if not _ASIDE.fullmatch(names[at])] or worded
    for row in rows if chosen else ():
        # Commas that no quotes protect make a row too long, and belong to the words.
        last = row[chosen[-1] : chosen[-1] + 1 + max(0, len(row) - len(names))]
        cells = [*(row[at] for at in chosen[:-1] if at < len(row)), _rejoined(last, table)]
        yield reduce(join_parts, filter(None, cells), "")


def _whole_rows(table: Table, rows: list[Row]) -> Iterable[str]:
    """Nothing says which cell is the step, so only a column of numbers before them is left out."""
    if len(rows) == 1 and not table.is_prose():
        return rows[0]
    is_numbered = all(without_number(row[0]) == "" or not row[0] for row in rows)
    return (_rejoined(row[is_numbered:], table) for row in rows)


def _rejoined(cells: Row, table: Table) -> str:
    return ("; " if table.delimiter == ";" else ", ").join(filter(None, cells))


def _has_prose(cell: str) -> bool:
    """Not so "Step 1" or "5 min"."""
    return has_words(cell) and without_number(cell) != "" and not re.fullmatch(r"\d[\d.,:-]* ?[^\W\d]*", cell)


def _unmarked(line: str) -> str:
    return without_number(line) or without_bullet(line) or line
