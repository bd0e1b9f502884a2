"""Writing files so that they appear whole or not at all."""

import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

PathLike = str | os.PathLike[str]

# A live writer touches its file far more often than this.
_ABANDONED_AFTER_S = 600
# A folder is listed less often the more it holds, or filling the cache would take quadratic time.
_NAMES_LISTED_A_WRITE = 50
_writes_until_listed: dict[Path, int] = {}
_delivery: ContextVar[tuple[Path, Callable[[Path], None]] | None] = ContextVar("delivery", default=None)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path beside `target`, and move it into place if the block ends well."""
    # A checksum stands for the name, which may be too long to extend.
    prefix = f".textlapse-{zlib.crc32(os.fsencode(target.name)):08x}"
    _remove_abandoned(target.parent, prefix)
    partial = target.with_name(f"{prefix}-{os.urandom(4).hex()}.part")
    try:
        yield partial
        if (delivery := _delivery.get()) and delivery[0] == target:
            delivery[1](partial)
        else:
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def delivered_by(deliver: Callable[[Path], None], target: Path) -> Iterator[None]:
    """Inside the block, `atomic(target)` leaves it to `deliver` to put the finished file in place."""
    token = _delivery.set((target, deliver))
    try:
        yield
    finally:
        _delivery.reset(token)


def place_if_free(partial: Path, target: Path) -> bool:
    """Give a file the name `target`, unless that is taken. Of two that try at once, one succeeds."""
    try:
        try:
            os.link(partial, target)
        except FileExistsError:
            raise
        except OSError:
            # Memory cards and many network drives have no hard links. An empty file holds the name.
            target.touch(exist_ok=False)
            try:
                partial.replace(target)
            except OSError:
                target.unlink()
                raise
    except FileExistsError:
        return False
    return True


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Clear up after a writer that was killed outright."""
    if (writes := _writes_until_listed.pop(folder, 0)) > 0:
        _writes_until_listed[folder] = writes - 1
        return
    with suppress(OSError):
        names = os.listdir(folder)  # noqa: PTH208 (several times as fast)
        _writes_until_listed[folder] = len(names) // _NAMES_LISTED_A_WRITE
        for partial in (
            folder / name for name in names if name.startswith(prefix) and name.endswith(".part")
        ):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_S:
                partial.unlink()
