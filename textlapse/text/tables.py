"""A table as spreadsheets save it: with any usual delimiter, and perhaps a title above its header."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

Row = list[str]
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 12


@dataclass(frozen=True)
class Table:
    """Delimited text, with the header that was found in it."""

    text: str
    delimiter: str
    header: Row
    """Empty if no row names a known column."""
    header_line: int

    @classmethod
    def find(cls, text: str, names: Collection[str], *, needs_header: bool = False) -> "Table":
        """The layout in which a row near the top has most of the column `names`."""
        wanted = set(map(plain_name, names))
        start = text[:100_000]
        heads = {d: list(islice(_rows(start, d), _HEADER_WITHIN_ROWS)) for d in _DELIMITERS}
        lines = start.split("\n")
        headers = []
        for delimiter, rows in heads.items():
            for line, row in rows:
                known, filled = sum(plain_name(cell) in wanted for cell in row), sum(map(bool, row))
                # A sentence can have such a name between two commas.
                is_listed = ", " in lines[line - 1] and 2 * known < filled and len(rows[-1][1]) != len(row)
                is_sentence = is_listed or any(len(cell.split()) > 5 for cell in row)
                if known and (needs_header or not (is_sentence or _is_labelled(row, rows))):
                    headers.append(((known, filled, -line), cls(text, delimiter, row, line)))
        if headers:
            return max(headers, key=lambda header: header[0])[1]
        return cls(text, max(heads, key=lambda d: min((len(row) for _, row in heads[d]), default=0)), [], 0)

    def rows(self, *, strict: bool = False) -> Iterator[tuple[int, Row]]:
        """The rows under the header that are not blank, each with the line that it starts on."""
        rows = _rows(self.text, self.delimiter, strict=strict)
        return ((line, row) for line, row in rows if line > self.header_line and row != self.header)

    def column(self, names: Sequence[str]) -> int | None:
        """The first of `names` that the header has."""
        own = list(map(plain_name, self.header))
        return next((own.index(name) for name in names if name in own), None)

    def is_named(self, names: Sequence[str]) -> bool:
        """Whether the text starts with a header of several columns, one of them among `names`."""
        return self.header_line == 1 and len(self.header) > 1 and self.column(names) is not None

    def is_prose(self) -> bool:
        """Whether the delimiters are only punctuation. A spreadsheet puts no space after one."""
        return not self.header and not re.search(rf"[{self.delimiter}]\S", re.sub(r'"[^"]*"', "_", self.text))

    def texts(self, names: Sequence[str]) -> Iterator[tuple[str, Row]]:
        """Each row's words, from the column so named or else the wordiest, and all of its cells."""
        rows = [row for _, row in self.rows()]
        at, width = self.column(names), len(self.header)
        if at is None and len({len(row) for row in rows}) == 1 and width != 1 and not self.is_prose():
            columns = map("\n".join, zip(*rows, strict=True))
            sizes = [(len(re.findall(r"[^\W\d]+ ", c)), sum(map(str.isalpha, c))) for c in columns]
            at, width = sizes.index(max(sizes)), len(sizes)
        for row in rows:
            cells = row + [""] * (max(width, len(self.header)) - len(row))
            # In the last column, commas that no quotes protect belong to the words.
            words = cells[at:] if at is None or at == width - 1 else [cells[at]]
            yield f"{self.delimiter} ".join(filter(None, words)), cells


def plain_name(name: str) -> str:
    """A column's name without case, spaces, punctuation or a remark in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", name).lower()


def _is_labelled(row: Row, rows: list[tuple[int, Row]]) -> bool:
    """Whether a row starts with a word that starts most others too: "Step", then "1: Chop"."""
    alike = {tuple(other) for _, other in rows if other[0] == row[0]}
    return bool(row[0]) and len(alike) > max(1, len(rows) / 2)


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[tuple[int, Row]]:
    if strict:
        text = re.sub(rf'(?m)" +(?=[{delimiter}]|$)', '"', text)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in rows:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = rows.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}") from error
