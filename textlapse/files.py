"""Writing files so that they appear whole or not at all."""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PathLike = str | os.PathLike[str]

# A live writer touches its file far more often than this.
_ABANDONED_AFTER_S = 600


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path beside `target`, and move it into place if the block ends well."""
    # A checksum stands for the name, which may be too long to extend.
    prefix = f".textlapse-{zlib.crc32(os.fsencode(target.name)):08x}"
    _remove_abandoned(target.parent, prefix)
    partial = target.with_name(f"{prefix}-{os.urandom(4).hex()}.part")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Clear up after a writer that was killed outright."""
    for partial in folder.glob(f"{prefix}-*.part"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_S:
                partial.unlink()
