"""A folder of one's own videos, with or without a `labels.csv` of spans."""

import math
import re
from pathlib import Path

from features.readers.dataset import VIDEO_SUFFIXES, Dataset, Row, read_csv
from textlapse.errors import InputError

LABELS = "labels.csv"
_LABEL_COLUMNS = ("sentence", "concept", "rating")
_TIME = re.compile(r"(\d+:){0,2}\d+([.,]\d+)?")


def own(data: Dataset) -> None:
    videos = {
        path.relative_to(data.folder).as_posix(): path
        for path in data.files
        if path.suffix.lower() in VIDEO_SUFFIXES
    }
    splits = dict.fromkeys(videos, "")
    labels = data.folder / LABELS
    for line, row in read_csv(labels) if labels.exists() else ():
        try:
            span = _span(row)
            name = _identify(row["video"], videos)
            split = row.get("split", "").lower()
            if split and splits.get(name, "") not in ("", split):
                raise InputError(f"{name} is in two splits. Give each video one.")
        except InputError as fault:
            raise InputError(f"{labels}, line {line}: {fault}") from None
        splits[name] = split or splits.get(name, "")
        data.add("spans", video=data.key(name), **span)
    for name, split in splits.items():
        data.add_video(name, split, videos.get(name))


def _span(row: dict[str, str]) -> Row:
    for column in ("video", "start", "end"):
        if not row.get(column):
            raise InputError(f"there is no {column}. The columns video, start and end are needed.")
    span: Row = {"start_s": _seconds(row["start"]), "end_s": _seconds(row["end"])}
    if span["end_s"] <= span["start_s"]:
        raise InputError(f"the span ends at {row['end']}, which is not after its start, {row['start']}.")
    if not row.keys() & _LABEL_COLUMNS:
        # A bare list of moments is the ones that someone liked.
        span["rating"] = 1.0
    elif not any(row.get(column) for column in _LABEL_COLUMNS):
        raise InputError("the span has no label. Give it a sentence, a concept or a rating.")
    if row.get("rating"):
        span["rating"] = _rating(row["rating"])
    return span | {column: row.get(column) or None for column in ("sentence", "concept", "rater")}


def _seconds(text: str) -> float:
    if not _TIME.fullmatch(text):
        raise InputError(f"{text!r} is not a time. Write seconds, such as 90.5, or 1:30.")
    parts = reversed(text.replace(",", ".").split(":"))
    return math.fsum(float(part) * 60**power for power, part in enumerate(parts))


def _rating(text: str) -> float:
    if not re.fullmatch(r"-?\d+([.,]\d+)?", text):
        raise InputError(f"{text!r} is not a rating. Write a number, higher for better.")
    return float(text.replace(",", "."))


def _identify(name: str, videos: dict[str, Path]) -> str:
    """The video that a label means: by its path in the folder, or its name with or without the suffix."""
    name = name.replace("\\", "/").removeprefix("./")
    if name in videos:
        return name
    found = [key for key, path in videos.items() if name in (path.name, path.stem, key.rpartition(".")[0])]
    if len(found) > 1:
        raise InputError(f"{name} could be {found[0]} or {found[1]}. Write its path in the folder.")
    return found[0] if found else name
