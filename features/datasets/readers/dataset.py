"""A data set as its reader collects it, and the file handling that readers share."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from textlapse.errors import InputError
from textlapse.storage.text_files import read_text

VIDEO_SUFFIXES = frozenset(
    ".3gp .avi .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .webm .wmv".split()  # noqa: SIM905
)
PHOTO_SUFFIXES = frozenset({".jpeg", ".jpg", ".png"})

_SPLITS = {
    "": "all",
    "all": "all",
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "validate", "validation", "dev"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}

Row = dict[str, Any]


class Dataset:
    """Rows for the tables of `features.datasets.tables`, read from one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = Path(os.path.abspath(folder)).name  # noqa: PTH100 - a link keeps its own name.
        self.layout = ""
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)
        self.files = list(walk(folder))

    def find(self, pattern: str) -> list[Path]:
        """The files so named, at any depth, because archives unpack into folders of their own."""
        return [path for path in self.files if path.match(pattern)]

    def key(self, video_id: str) -> str:
        """The video's name in the corpus."""
        return _storable(f"{self.name}/{video_id}")

    def media(self, video_id: str) -> Path | None:
        """The video or photograph that is named after `video_id`."""
        return self._by_stem.get(video_id)

    def add_video(self, video_id: str, split: str, path: Path | None, **columns: Any) -> str:
        """List a video or photograph, as skipped if there is neither a file nor a table of it."""
        if split.lower() not in _SPLITS:
            raise InputError(f"{self.key(video_id)} has the split {split!r}. Use train, val or test.")
        row = {
            "video": self.key(video_id),
            "dataset": self.name,
            "layout": self.layout,
            "split": _SPLITS[split.lower()],
            **columns,
        }
        if path and str(path) != _storable(str(path)):
            self.add("skipped", **row, cause="Its name is not UTF-8. Rename it.")
        elif path:
            medium = "photo" if path.suffix.lower() in PHOTO_SUFFIXES else "video"
            self.add("videos", **row | {"medium": medium, "path": str(path)})
        elif row.get("medium") == "table":
            self.add("videos", **row)
        else:
            self.add("skipped", **row, cause="absent")
        return self.key(video_id)

    def add(self, table: str, **row: Any) -> None:
        """Add a row to one of the tables."""
        self.rows[table].append(row)

    @cached_property
    def _by_stem(self) -> dict[str, Path]:
        # Videos come last and win, since downloaders leave a thumbnail of the same name beside them.
        return {
            path.stem: path
            for suffixes in (PHOTO_SUFFIXES, VIDEO_SUFFIXES)
            for path in self.files
            if path.suffix.lower() in suffixes
        }


def _storable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def walk(folder: Path) -> Iterator[Path]:
    """Every file under `folder` that is not hidden, in an order that the file system has no say in."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX":
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link back up would never end.
            yield from walk(path)


def read_json(path: Path) -> Any:
    """A JSON file, in any encoding that `read_text` knows."""
    return json.loads(read_text(path))
