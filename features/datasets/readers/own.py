"""A folder of one's own videos, with or without a `labels.csv` of spans."""

import re
from contextlib import suppress
from pathlib import Path

from features.datasets.readers.dataset import VIDEO_SUFFIXES, Dataset, Row
from features.datasets.readers.sheets import at_line, may_be_misread, read_csv
from textlapse.core.times import format_time, parse_time
from textlapse.errors import InputError
from textlapse.extract.speech.subtitles import find_subtitles
from textlapse.text.cells import plain_number
from textlapse.text.markup import folded_name, visible
from textlapse.video import probe

_LABEL_COLUMNS = ("sentence", "concept", "rating")
_NUMBERS = ("start", "end", "rating")
_COLUMNS = ("video", "start", "end", *_LABEL_COLUMNS, "rater", "split")
_UNSAVED = re.compile(r"labels\.(?:xlsx?|ods|numbers|csv\.\w+)")


def labels_in(folder: Path) -> Path | None:
    """The folder's labels.csv. Labels that were saved in another format are refused."""
    files = {path.name.lower(): path for path in sorted(folder.iterdir())}
    if "labels.csv" not in files and (name := next(filter(_UNSAVED.fullmatch, files), None)):
        raise InputError(f"{files[name]} is not read. Save it as CSV, under the name labels.csv.")
    return files.get("labels.csv")


def own(data: Dataset) -> None:
    """Every video in the folder, its subtitles, and the spans of its labels."""
    videos = {
        path.relative_to(data.folder).as_posix(): path
        for path in data.files
        if path.suffix.lower() in VIDEO_SUFFIXES
    }
    splits = dict.fromkeys(videos, "")
    if labels := labels_in(data.folder):
        aliases = _aliases(videos)
        sheet = read_csv(labels, _COLUMNS)
        mark = sheet.decimal_mark(_NUMBERS)
        times = [row.get(column, "") for row in sheet.rows.values() for column in ("start", "end")]
        has_seconds = any(re.fullmatch(r"\d+:\d\d:(?!00$).+", time) for time in times)
        for line, row in sheet.rows.items():
            with at_line(labels, line):
                row.update({name: plain_number(row[name], mark) for name in _NUMBERS if name in row})
                span = _span(row)
                name = row["video"] if row["video"] in videos else _identify(row["video"], aliases)
                _check_hours(row["end"], videos.get(name), has_seconds)
                split = row.get("split", "").lower()
                if split and splits.get(name, "") not in ("", split):
                    raise InputError(f"{name} is in two splits. Give each video one.")
            splits[name] = split or splits.get(name, "")
            data.add("spans", video=data.key(name), **span)
    for name, split in splits.items():
        data.add_video(name, split, videos.get(name))
    for row in data.rows["videos"]:
        # A later stage lists a video that cannot be read, with the cause.
        with suppress(InputError):
            for cue in find_subtitles([probe(Path(row["path"]))]):
                data.add("lines", video=row["video"], start_s=cue.start, end_s=cue.end, text=cue.text)


def _span(row: dict[str, str]) -> Row:
    for column in ("video", "start", "end"):
        if not row.get(column):
            raise InputError(f"there is no {column}. The columns video, start and end are needed.")
    span: Row = {"start_s": parse_time(row["start"]), "end_s": parse_time(row["end"])}
    if span["end_s"] <= span["start_s"]:
        raise InputError(f"the span ends at {row['end']}, which is not after its start, {row['start']}.")
    if not row.keys() & _LABEL_COLUMNS:
        # A bare list of moments is the ones that someone liked.
        span["rating"] = 1.0
    elif not any(row.get(column) for column in _LABEL_COLUMNS):
        raise InputError("the span has no label. Give it a sentence, a concept or a rating.")
    if row.get("rating"):
        span["rating"] = _rating(row["rating"])
    texts = {column: visible(row.get(column, "")).split() for column in ("sentence", "concept", "rater")}
    return span | {column: " ".join(words) or None for column, words in texts.items()}


def _check_hours(end: str, video: Path | None, has_seconds: bool) -> None:
    """A time that may have been misread is believed if others in the file show seconds, and it fits."""
    if not may_be_misread(end):
        return
    advice = f"A spreadsheet takes {end[:-3]} for hours and minutes: write the times in seconds."
    if not has_seconds:
        raise InputError(f"{end} is ambiguous. {advice}")
    if not video:
        return
    try:
        duration_s = probe(video).duration_s
    except InputError:
        return  # The frames stage lists it, with the cause.
    # A span may be rounded up to the next minute.
    if parse_time(end) >= duration_s + 60:
        raise InputError(f"{end} is past the video's end, at {format_time(duration_s)}. {advice}")


def _rating(text: str) -> float:
    if not re.fullmatch(r"-?\d+(\.\d+)?", text):
        raise InputError(f"{text!r} is not a rating. Write a number, higher for better.")
    return float(text)


def _aliases(videos: dict[str, Path]) -> dict[str, list[str]]:
    """The videos that a label may mean by a path in the folder or a name, with or without the suffix."""
    aliases: dict[str, list[str]] = {}
    for key, path in videos.items():
        for alias in {folded_name(name) for name in (key, key.rpartition(".")[0], path.name, path.stem)}:
            aliases.setdefault(alias, []).append(key)
    return aliases


def _identify(name: str, aliases: dict[str, list[str]]) -> str:
    name = name.replace("\\", "/").removeprefix("./")
    found = aliases.get(folded_name(name), [name])
    found = [key for key in found if folded_name(key) == folded_name(name)] or found
    if len(found) > 1 and name not in found:
        raise InputError(f"{name} could be {found[0]} or {found[1]}. Write its path in the folder.")
    return name if name in found else found[0]
