"""Putting posts in order of their dates, however an export or a spreadsheet wrote them."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_tz

_NUMERIC = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:\D+(\d\d?):(\d\d)(?::(\d\d))?\S*(?: ([AP])M)?)?", re.I
)
_Key = tuple[float, ...]


def latest_first(dates: list[str]) -> list[int]:
    """The indices of `dates`, latest first. Those that cannot be read keep their order, at the end."""
    numeric = [match for date in dates if (match := _NUMERIC.match(date.strip())) and len(match[1]) < 3]
    # One day past the 12th settles 01/02/2024 for the whole file. With none, such dates are not guessed at.
    day_at = next((at for at in (1, 2) if any(int(match[at]) > 12 for match in numeric)), None)
    keys = [_key(date.strip(), day_at) if date else () for date in dates]
    return sorted(range(len(dates)), key=keys.__getitem__, reverse=True)


def _key(date: str, day_at: int | None) -> _Key:
    if re.fullmatch(r"\d+(?:\.\d+)?", date):
        return (float(date),)
    if re.match(r"\d{4}-\d\d-\d\dT", date):
        try:
            moment = datetime.fromisoformat(date)
            return (moment.astimezone(UTC) if moment.tzinfo else moment).timetuple()[:6]
        except (ValueError, OverflowError):
            return ()
    if not (match := _NUMERIC.match(date)):
        # X writes "Wed Oct 10 20:19:24 +0000 2018", and a spreadsheet "10-Oct-18" or "October 10, 2018".
        named = parsedate_tz(date if ":" in date else f"{date.replace('-', ' ')} 00:00")
        return named[:6] if named else ()
    hour, minute, second = (int(match[at] or 0) for at in (4, 5, 6))
    if match[7]:
        hour = hour % 12 + 12 * (match[7] in "Pp")
    if len(match[1]) > 2:
        return int(match[1]), int(match[2]), int(match[3]), hour, minute, second
    return (int(match[3]), int(match[3 - day_at]), int(match[day_at]), hour, minute, second) if day_at else ()
