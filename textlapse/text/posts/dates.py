"""Putting posts in order of their dates, however an export or a spreadsheet wrote them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import inf

from dateutil import parser

_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d")


def latest_first(dates: list[str]) -> list[int]:
    """The indices of `dates`, latest first. Those that cannot be read keep their order, at the end."""
    pairs = [match for date in dates if (match := _YEAR_LAST.match(date.strip()))]
    # One day past the 12th settles 01/02/2024 for the whole file. With none, such dates are not guessed at.
    day_first = next((at == 1 for at in (1, 2) if any(int(pair[at]) > 12 for pair in pairs)), None)
    keys = [_timestamp(date.strip(), day_first) for date in dates]
    return sorted(range(len(dates)), key=keys.__getitem__, reverse=True)


def _timestamp(date: str, day_first: bool | None) -> float:
    if re.fullmatch(r"\d+(?:\.\d+)?", date):
        return float(date)
    if not date or (day_first is None and _YEAR_LAST.match(date)):
        return -inf
    with suppress(ValueError, OverflowError):
        # The standard library reads the two forms of large archives, ISO 8601 and X's, many times faster.
        if re.match(r"\d{4}-\d\d-\d\dT", date):
            moment = datetime.fromisoformat(date)
        elif re.fullmatch(r"\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}", date):
            moment = parsedate_to_datetime(date)
        elif re.match(r"\d+[-/.]\d+[-/.]\d", date):
            timed = re.sub(r"(?<= \d\d)\.(?=\d\d\b)", ":", date)
            is_swapped = bool(day_first and _YEAR_LAST.match(date))
            moment = parser.parse(timed, dayfirst=is_swapped, ignoretz=True, fuzzy=True)
        else:
            moment = parser.parse(date, ignoretz=True)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return -inf
