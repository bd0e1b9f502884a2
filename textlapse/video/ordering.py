"""The order in which files were recorded, from their names and their dates."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

# GX010042 is chapter 1 of recording 42. Older cameras start at GOPR0042 and go on with GP010042.
_GOPRO_NAME = re.compile(r"G(?:OPR|[HXLSP](?P<chapter>\d\d))(?P<recording>\d{4})", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]+")
_COUNTER = re.compile(r"\D*(\d{4})(?:-\d+)?\D*")
_COUNTER_WRAPS_AT = 10_000
# A camera goes on from 100MEDIA to 101MEDIA.
_CAMERA_FOLDER = re.compile(r"\d{3}\w{5}")
_DATE_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)\D?(\d\d)\D?(\d\d)\D{0,4}(\d\d|\d(?=\D))\D?(\d\d)\D?(\d\d)(?:\s?([AP])M)?"
)
# Camcorders that write .MOD and .TOD count 009, 00A, ... 00F, 010.
_HEXADECIMAL_NAME = re.compile(r"MOV([0-9A-F]{3})\.[MT]OD", re.IGNORECASE)
# The ways in which shells sort what `*` matches: by code, and in a locale, which may skip punctuation.
_COLLATIONS: tuple[Callable[[str], str], ...] = (
    str,
    str.casefold,
    lambda name: re.sub(r"[\W_]", "", name.casefold()),
)
# The coarsest clock of a file system (FAT's).
_TICK_S = 2


class Take(NamedTuple):
    """What is known of when a file was recorded."""

    path: Path
    recorded_at: datetime | None
    modified_s: float
    duration_s: float


def in_recording_order(paths: Sequence[Path]) -> list[Path]:
    """Sort each card's GoPro chapters by recording, then chapter, in the places that they hold."""
    ordered = list(paths)
    for places in _places_by(_series, paths):
        chapters = [place for place in places if _GOPRO_NAME.fullmatch(paths[place].stem)]
        _put(ordered, chapters, _unwrapped(sorted((paths[place] for place in chapters), key=_stem)))
    return ordered


def in_number_order(paths: Sequence[Path]) -> list[Path]:
    """Turn the 1, 10, 11, 2 of a shell's `*` into 1, 2, 10, 11. An order that no `*` gives is kept."""
    ordered = list(paths)
    alike = _places_by(lambda path: _pattern(str(path)), paths)
    for places in [range(len(paths)), *_places_by(lambda path: path.parent, paths), *alike]:
        group = [ordered[place] for place in places]
        for collate in _COLLATIONS:
            if all(collate(str(a)) < collate(str(b)) for a, b in pairwise(group)):
                counted = sorted(group, key=lambda path: collate(_padded(str(path))))
                if counted != group and not _is_a_selection(group):
                    _put(ordered, places, counted)
                break
    return ordered


def chronological(takes: Sequence[Take]) -> list[Path]:
    """The files of a folder in order: by date and, where dates are missing, equal or wrong, by number."""
    paths = sorted((take.path for take in takes), key=_natural)
    for places in _places_by(lambda path: (path.parent, _series(path)), paths):
        _put(paths, places, _unwrapped([paths[place] for place in places]))
    take_of = {take.path: take for take in takes}
    all_series = [[take_of[paths[place]] for place in places] for places in _places_by(_series, paths)]
    use_modified = _kept_their_times(all_series)
    time_s: dict[Path, float] = {}
    for series in all_series:
        undated = [take.modified_s if use_modified else math.inf for take in series]
        time_s.update(zip((take.path for take in series), _dates_s(series) or undated, strict=True))
    return sorted(paths, key=time_s.__getitem__)


def _dates_s(series: Sequence[Take]) -> list[float]:
    """The time of each of one camera's files, if any has a date. One without stays with its neighbour."""
    believed: list[datetime | None] = []
    last, last_recording, is_reset = None, None, False
    for take in series:
        date = take.recorded_at or _date_in(take.path.stem)
        gopro = _GOPRO_NAME.fullmatch(take.path.stem)
        goes_on = gopro and gopro["recording"] == last_recording
        if date and not (last and goes_on):
            date = date.astimezone(UTC)
            # A clock that was reset stays wrong until it has caught up.
            is_reset = last is not None and date < last and (is_reset or _clock_was_reset(last, date))
            last = last if is_reset else date
        believed.append(last)
        last_recording = gopro["recording"] if gopro else None
    first = next(filter(None, believed), None)
    return [(date or first).timestamp() for date in believed] if first else []


def _clock_was_reset(before: datetime, after: datetime) -> bool:
    """A camera that loses its clock starts again at New Year of the year in which it was designed."""
    new_year = (after.month, after.day) == (1, 1)
    return new_year and (after.hour == 0 or before - after > timedelta(days=365))


def _date_in(name: str) -> datetime | None:
    with suppress(ValueError, OSError):
        if found := _DATE_IN_NAME.search(name):
            year, month, day, hour, minute, second = map(int, found.groups()[:6])
            hour = hour % 12 + 12 * (found[7] == "P") if found[7] else hour
            return datetime(year, month, day, hour, minute, second).astimezone()
    return None


def _kept_their_times(all_series: Sequence[Sequence[Take]]) -> bool:
    """Whether the times of modification can be a camera's. Copying takes less time than recording did."""
    if any(a.modified_s > b.modified_s for series in all_series for a, b in pairwise(series)):
        return False
    takes = sorted((take for series in all_series for take in series), key=lambda take: take.modified_s)
    spare_s = [b.modified_s - a.modified_s - min(a.duration_s, b.duration_s) for a, b in pairwise(takes)]
    return bool(spare_s) and median(spare_s) > _TICK_S


def _unwrapped(paths: list[Path]) -> list[Path]:
    """Files in the order of a counter, with 9998 and 9999 moved before 0001."""
    counts = [int(found[1]) for path in paths if (found := _COUNTER.fullmatch(_stem(path)))]
    if len(paths) > 1 and len(counts) == len(paths):
        gap, place = max((b - a, place) for place, (a, b) in enumerate(pairwise(counts), 1))
        if counts[0] + _COUNTER_WRAPS_AT - counts[-1] < _COUNTER_WRAPS_AT / 10 < gap:
            return paths[place:] + paths[:place]
    return paths


def _is_a_selection(paths: Sequence[Path]) -> bool:
    """Whether a `*` that matched these would have matched others like them."""
    names, patterns = set(paths), {_pattern(path.name) for path in paths}
    start = os.path.commonprefix([path.name for path in paths])  # noqa: RUF071
    end = os.path.commonprefix([path.name[::-1] for path in paths])[::-1]  # noqa: RUF071
    beside = (other for folder in {path.parent for path in paths} for other in folder.glob("*"))
    return any(
        other not in names and _pattern(other.name) in patterns
        for other in beside
        if other.name.startswith(start) and other.name.endswith(end)
    )


def _series(path: Path) -> tuple[Path, str]:
    """What the files of one camera have in common: a folder, and the name up to its first number."""
    folder = path.parent.parent if _CAMERA_FOLDER.fullmatch(path.parent.name) else path.parent
    return folder, _NUMBER.split(_stem(path).casefold())[0]


def _stem(path: Path) -> str:
    """The name, with a GoPro's recording before its chapter, and its counter in decimal."""
    if hexadecimal := _HEXADECIMAL_NAME.fullmatch(path.name):
        return f"MOV{int(hexadecimal[1], 16)}"
    gopro = _GOPRO_NAME.fullmatch(path.stem)
    return f"GOPR{gopro['recording']}-{gopro['chapter'] or '00'}" if gopro else path.stem


def _natural(path: Path) -> tuple[list[str], Path]:
    return [_padded(part.casefold()) for part in (*path.parent.parts, _stem(path))], path


def _padded(name: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(24), name)


def _pattern(name: str) -> str:
    return _NUMBER.sub("0", name)


def _places_by(key: Callable[[Path], Hashable], paths: Iterable[Path]) -> list[list[int]]:
    places = defaultdict(list)
    for place, path in enumerate(paths):
        places[key(path)].append(place)
    return list(places.values())


def _put(paths: list[Path], places: Iterable[int], replacements: Iterable[Path]) -> None:
    for place, path in zip(places, replacements, strict=True):
        paths[place] = path
