"""When a video was recorded, as its tags tell."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime

# The likeliest to be true first. An export from an iPhone renews `creation_time`, and keeps Apple's own tag.
_TAGS = ("com.apple.quicktime.creationdate", "date_recorded", "creation_time", "modification_date", "date")
# A clock that was never set counts from 1904 or 1970, or starts on one of these days.
_UNSET_DAYS = (date(1980, 1, 1), date(2000, 1, 1), date(2001, 1, 1))


def recorded_at(*tags: Mapping[str, str]) -> datetime | None:
    """A time without a zone is taken as local. Earlier tags overrule later ones of the same name."""
    values = {name.lower(): value for own in reversed(tags) for name, value in own.items()}
    for name in _TAGS:
        with suppress(ValueError, OverflowError, OSError):
            moment = datetime.fromisoformat(values.get(name, "").strip())
            if moment.year > 1970 and moment.date() not in _UNSET_DAYS:
                return moment if moment.tzinfo else moment.astimezone()
    return None
