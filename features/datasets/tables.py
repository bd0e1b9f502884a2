"""The tables of a corpus, whichever data sets went into it. `video` is `dataset/id`, and joins them all."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from textlapse.storage.files import atomic

_TEXT, _NUMBER = pa.string(), pa.float64()
_VECTOR = pa.list_(pa.float16())

SCORER_ONLY = "scorer_only"
"""The layout of an `own` folder that `corpus.scorer_only` names. Nothing but the default scorer uses it."""

_VIDEO = {
    "video": _TEXT,
    "dataset": _TEXT,
    "layout": _TEXT,  # The reader that understood the data set's folder.
    "split": _TEXT,  # train, val, test, or all where the publisher gives no split.
    "category": _TEXT,
    "title": _TEXT,
    "duration_s": _NUMBER,  # As the publisher states it, if at all. Embeddings hold the measured length.
}

SCHEMAS = {
    name: pa.schema(columns)
    for name, columns in {
        # `medium` is video, photo, or table where only the publisher's features exist.
        "videos": _VIDEO | {"medium": _TEXT, "path": _TEXT, "content": _TEXT},
        "skipped": _VIDEO | {"cause": _TEXT},
        "captions": {"video": _TEXT, "sentence": _TEXT},
        "spans": {
            "video": _TEXT,
            "start_s": _NUMBER,
            "end_s": _NUMBER,
            "sentence": _TEXT,
            "concept": _TEXT,
            "rating": _NUMBER,
            "rater": _TEXT,
        },
        "lines": {"video": _TEXT, "start_s": _NUMBER, "end_s": _NUMBER, "text": _TEXT},
        # Sentence i describes videos[clips[i]], or nothing in the programme where clips[i] is -1.
        "programmes": {
            "programme": _TEXT,
            "kind": _TEXT,
            "videos": pa.list_(_TEXT),
            "sentences": pa.list_(_TEXT),
            "clips": pa.list_(pa.int32()),
        },
        "posts": {"dataset": _TEXT, "text": _TEXT, "sentiment": _TEXT},
        "given_embeddings": {"video": _TEXT, "time_s": _NUMBER, "embedding": _VECTOR},
        "given_streams": {
            "video": _TEXT,
            "start_s": _NUMBER,
            "end_s": _NUMBER,
            "appearance": _VECTOR,
            "motion": _VECTOR,
        },
    }.items()
}


def write_table(table: pa.Table, target: Path) -> None:
    """Write `table` whole or not at all. Equal tables give equal bytes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic(target) as partial:
        pq.write_table(table.replace_schema_metadata().combine_chunks(), partial, compression="zstd")
