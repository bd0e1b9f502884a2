"""The file that holds one extractor's features: plain Parquet with a checksum of its own bytes."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from numpy.typing import NDArray

from textlapse.errors import InputError
from textlapse.storage.files import atomic

_log = logging.getLogger(__name__)

# Parquet's own checksums leave out the footer and the page headers, where a flipped bit can give other
# numbers and no error. This one stands in the footer and covers the whole file, with its own digits as zeros.
_SEAL = b"xxh128:"
_BLANK = b"0" * 32


@dataclass(frozen=True)
class Features:
    """One table of an extractor's output."""

    columns: Mapping[str, NDArray[Any]]
    """Arrays of numbers, booleans or strings, all of one length. A row may be a vector or a picture."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What holds for the whole table, as JSON values."""


def write(target: Path, features: Features) -> None:
    """Write atomically. The same features give the same bytes."""
    table = pa.table({name: _to_arrow(values) for name, values in features.columns.items()})
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, table.schema, compression="zstd", use_dictionary=False) as writer:
        # Encoding takes several times a group's size in memory.
        writer.write_table(table, row_group_size=max(1, (len(table) << 22) // max(1, table.nbytes)))
        facts = json.dumps(dict(features.facts), sort_keys=True)
        writer.add_key_value_metadata({"facts": facts, "checksum": _SEAL + _BLANK})
    content = bytearray(sink.getvalue())
    digits, digest = _checksum(content)
    content[digits] = digest
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic(target) as partial:
        partial.write_bytes(content)


def read(path: Path) -> Features | None:
    """None if the file is missing, unreadable or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digits, digest = _checksum(content)
    if content[digits] != digest:
        return None
    # `pq.read_table` would import pyarrow.dataset, and with it pandas.
    file = pq.ParquetFile(pa.BufferReader(content))
    table = file.read(use_threads=False)
    columns = {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names}
    return Features(columns, json.loads(file.metadata.metadata[b"facts"]))


def _checksum(content: bytes | bytearray) -> tuple[slice, bytes]:
    """Where the checksum stands, and what it should be."""
    start = content.rfind(_SEAL) + len(_SEAL)
    end = start + len(_BLANK)
    digest = xxhash.xxh3_128()
    for part in (memoryview(content)[:start], _BLANK, memoryview(content)[end:]):
        digest.update(part)
    return slice(start, end), digest.hexdigest().encode()


def _to_arrow(values: NDArray[Any]) -> pa.Array:
    array = pa.array(values.reshape(-1))
    for size in reversed(values.shape[1:]):
        array = pa.FixedSizeListArray.from_arrays(array, size)
    return array


def _to_numpy(array: pa.Array) -> NDArray[Any]:
    if pa.types.is_fixed_size_list(array.type):
        inner = _to_numpy(array.values)
        return inner.reshape(len(array), array.type.list_size, *inner.shape[1:])
    if pa.types.is_string(array.type) or pa.types.is_boolean(array.type):
        return np.array(array.to_pylist(), bool if pa.types.is_boolean(array.type) else str)
    # `to_numpy` would import pandas.
    return np.from_dlpack(array).copy()


_WAY_OUT = "TEXTLAPSE_CACHE moves the cache, and TEXTLAPSE_MODELS the models."


def kept(entry: Path, compute: Callable[[], Features], *, required: bool = False) -> Features:
    """What `entry` holds, or if it is missing or damaged, what `compute` gives, stored there."""
    if (features := read(entry)) is not None:
        return features
    features = compute()
    try:
        write(entry, features)
    except OSError as error:
        fault = f"Cannot write to {entry.parent} ({error.strerror})"
        if required:
            raise InputError(f"{fault}. Choose another folder, or free some space.") from error
        _log.warning("%s, so the next run will repeat this work. %s", fault, _WAY_OUT)
    return features
