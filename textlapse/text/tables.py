"""The posts in a CSV file, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from textlapse.text.feeds import Dated

# Names of columns, without case, spaces or punctuation, best first.
_TEXT = (
    "fulltext",
    "tweettext",
    "posttext",
    "text",
    "content",
    "rawcontent",
    "tweet",
    "body",
    "message",
    "caption",
    "post",
    "posts",
    "tweets",
    "status",
    "comment",
    "sharecommentary",
)
_DATE = ("createdat", "date", "datetime", "timestamp", "published", "created", "posted", "postedat", "time")
_REPOST = ("isretweet", "isrepost", "isreblog", "retweetedstatusid", "retweet", "repost", "reblog")
_RECIPIENT = ("recipient", "recipientid", "recipientscreenname")
_KIND = ("type", "kind", "visibility")
_OTHERS_KINDS = ("retweet", "repost", "reblog", "boost", "direct", "dm", "directmessage")
_NO = ("", "0", "false", "no", "n", "na", "nan", "none", "null")
_DELIMITERS = ",;\t|"
# A spreadsheet may have a title and notes above its header.
_HEADER_WITHIN_ROWS = 12


def has_header(text: str) -> bool:
    """Whether the first line names several columns, one of them the posts."""
    line = text[:2000].partition("\n")[0]
    return any(
        len(row) > 1 and _column(row, _TEXT) is not None for d in _DELIMITERS for row in _rows(line, d)
    )


def table_posts(text: str) -> Iterator[Dated]:
    delimiter, header, start = _layout(text)
    rows = list(islice(_rows(text, delimiter), start, None))
    words = _column(header, _TEXT)
    if words is None or len(header) == 1:
        if len({len(row) for row in rows}) > 1 or len(header) == 1:
            # Commas that no quotes protect belong to the posts.
            yield from (("", f"{delimiter} ".join(row)) for row in rows)
            return
        sizes = [
            sum(len(re.findall(r"[^\W\d]+ ", cell)) for cell in column) for column in zip(*rows, strict=True)
        ]
        words = sizes.index(max(sizes)) if sizes else 0
    date = _column(header, _DATE)
    flags = [at for at, name in enumerate(header) if _key(name) in _REPOST + _RECIPIENT]
    kinds = [at for at, name in enumerate(header) if _key(name) in _KIND]
    for row in rows:
        cells = row + [""] * (len(header) - len(row))
        if all(_key(cells[at]) in _NO for at in flags) and not any(
            _key(cells[at]) in _OTHERS_KINDS for at in kinds
        ):
            is_last = words == len(header) - 1
            post = f"{delimiter} ".join(filter(None, cells[words:])) if is_last else cells[words]
            if row != header:
                yield "" if date is None else cells[date], post


def _layout(text: str) -> tuple[str, list[str], int]:
    """The delimiter, the header if there is one, and the number of rows before the posts."""
    heads = {d: list(islice(_rows(text[:100_000], d), _HEADER_WITHIN_ROWS)) for d in _DELIMITERS}
    named = [
        (delimiter, row, at + 1)
        for delimiter, rows in heads.items()
        for at, row in enumerate(rows)
        if _column(row, _TEXT + _DATE + _RECIPIENT) is not None and all(len(c.split()) <= 5 for c in row)
    ]
    if named:
        return max(named, key=lambda found: (sum(map(bool, found[1])), -found[2]))
    return max(heads, key=lambda d: min(map(len, heads[d]), default=0)), [], 0


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return (row for row in rows if any(cell.strip() for cell in row))


def _key(name: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", name).lower()


def _column(header: list[str], names: tuple[str, ...]) -> int | None:
    keys = [_key(name) for name in header]
    return next((keys.index(name) for name in names if name in keys), None)
