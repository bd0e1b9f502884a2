"""Joining data sets into the tables of one corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from features.datasets.readers.dataset import Dataset
from features.datasets.tables import SCHEMAS, write_table
from textlapse.errors import InputError


def write_corpus(datasets: Sequence[Dataset], contents: Mapping[str, str | Exception], folder: Path) -> None:
    """`contents` holds the hash of each video's file, or why it could not be read."""
    rows = {name: [row for data in datasets for row in data.rows[name]] for name in SCHEMAS}
    listed = Counter(row["video"] for row in rows["videos"] + rows["skipped"])
    for video, times in listed.most_common(1):
        if times > 1:
            raise InputError(f"{video} is listed twice. Keep one copy of each label file.")

    readable = []
    for row in rows["videos"]:
        content = contents.get(row["video"])
        if isinstance(content, Exception):
            rows["skipped"].append(row | {"cause": str(content)})
        else:
            readable.append(row | {"content": content})
    rows["videos"] = readable

    for name, schema in SCHEMAS.items():
        write_table(pa.Table.from_pylist(rows[name], schema), folder / f"{name}.parquet")
