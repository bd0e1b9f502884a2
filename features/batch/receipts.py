"""The receipt beside each result: proof that a batch made it, and from what."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from textlapse.errors import InputError
from textlapse.storage.digests import content_digest
from textlapse.storage.files import atomic


def receipt_of(result: Path) -> Path:
    """The receipt's path. One that still bears its result's name, and so passes for a video, is renamed."""
    receipt = result.parent / ".receipts" / f"{result.name}.json"
    unmarked = receipt.with_suffix("")
    try:
        unmarked.replace(receipt)
    except OSError:
        return unmarked if os.path.exists(unmarked) else receipt  # noqa: PTH110 (Path may raise)
    return receipt


def read_receipt(result: Path) -> Any:
    """The record that `claim` wrote."""
    return json.loads(receipt_of(result).read_text())


@contextmanager
def claim(result: Path, overwrite: bool) -> Iterator[dict[str, Any]]:
    """Reserve `result` for the block to write, and yield a record to fill in for its receipt.

    On leaving, the record gains the result's digest as "output". A block that is interrupted after writing
    the result leaves a receipt with that alone, so the next batch may replace the result, and does.
    """
    if result.exists() and not overwrite and not _is_made(result):
        raise InputError(f"{result} exists, and no batch made it. Move it, or give --overwrite.")
    receipt, stamp = receipt_of(result), _stamp(result)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    earlier = receipt.read_bytes() if receipt.exists() else None
    # An empty receipt holds the name, in case this process dies just after the result is in place.
    receipt.write_bytes(b"")
    record: dict[str, Any] = {}
    try:
        yield record
    except BaseException as error:
        # After an InputError, a new file may be another's that took the name.
        if not isinstance(error, InputError) and _stamp(result) not in (stamp, None):
            _write(result, {})
        elif earlier is None:
            receipt.unlink()
        else:
            receipt.write_bytes(earlier)
        raise
    _write(result, record)


def _write(result: Path, record: dict[str, Any]) -> None:
    record["output"] = content_digest(result)
    with atomic(receipt_of(result)) as partial:
        partial.write_text(json.dumps(record))


def _is_made(result: Path) -> bool:
    """Not so if someone has edited the result since, or put another file in its place."""
    with suppress(OSError, ValueError, KeyError, InputError):
        receipt = receipt_of(result).read_text()
        return not receipt or json.loads(receipt)["output"] == content_digest(result)
    return False


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None
