"""Progress bars on standard error. They show only inside `showing()`, and only on a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_wanted = ContextVar("progress_wanted", default=False)


@contextmanager
def showing(wanted: bool = True) -> Iterator[None]:
    """Turn the bars on, or off, inside the block."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def visible() -> bool:
    """Whether a bar would be drawn now."""
    return _wanted.get() and sys.stderr.isatty()


@contextmanager
def bar(label: str, total: float) -> Iterator[Callable[[float], object]]:
    """Yield a function that takes how much of `total` is done so far."""
    if not visible():
        yield lambda done: None
        return
    from tqdm import tqdm

    layout = "{desc:<10} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    # Left to itself, tqdm draws nothing on a terminal that reports no size, as in many containers.
    columns, rows = shutil.get_terminal_size()
    with tqdm(
        desc=label,
        total=total,
        bar_format=layout,
        leave=False,
        smoothing=0.05,
        ncols=min(columns, 80),
        nrows=rows,
    ) as meter:
        yield lambda done: meter.update(min(done, total) - meter.n)


def mapped(label: str, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The result for each item. Several items share one bar, in place of any that the work would show."""
    if len(items) < 2:
        return list(map(work, items))
    results = []
    with bar(label, len(items)) as advance, showing(False):
        for item in items:
            results.append(work(item))
            advance(len(results))
    return results
