"""One video to shorten, with a receipt beside the result so that it is done once."""

import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import astuple, dataclass
from importlib.metadata import version
from logging.handlers import BufferingHandler
from pathlib import Path, PurePosixPath
from typing import Any

import textlapse
from textlapse.core.plan import Segment
from textlapse.errors import InputError
from textlapse.extract.speech.sidecars import files_beside
from textlapse.storage.digests import content_digest
from textlapse.storage.files import atomic
from textlapse.storage.folders import digest_of_json
from textlapse.video.footage import is_result, videos_in

_VERSION = version("textlapse")
# Jobs may share a process, and each has threads of its own, which inherit its context.
_listener: ContextVar[logging.Handler | None] = ContextVar("listener", default=None)


@dataclass(frozen=True)
class Outcome:
    length_s: float
    steps: int
    found: int
    warnings: list[str]
    """The library's, which a worker has no terminal to show."""


@dataclass(frozen=True)
class Job:
    name: str
    video: Path
    """A file, or a folder that holds one recording."""
    output: Path
    options: Mapping[str, Any]
    """For `textlapse.make`. A Path among them counts by its content, so `report` is a str."""
    code: str = _VERSION
    """Stands for the code that does the job: a result made by other code is made again."""

    @property
    def page(self) -> Path | None:
        """Where its report goes."""
        return Path(report) if isinstance(report := self.options.get("report"), str) else None

    @property
    def needs_gpu(self) -> bool:
        return self.options.get("device") == "cuda"

    def done(self) -> Outcome | None:
        """The outcome of an earlier run, if its inputs and its results are unchanged."""
        with suppress(OSError, ValueError, KeyError, InputError):
            receipt = json.loads(receipt_of(self.output).read_text())
            if receipt["inputs"] == self._inputs() and self._results().items() <= receipt.items():
                return Outcome(**receipt["outcome"])
        return None

    def run(self, overwrite: bool = False) -> Outcome:
        inputs = self._inputs()
        with ExitStack() as claims, _warnings() as records:
            results = [path for path in (self.output, self.page) if path]
            for path in results:
                claims.enter_context(_claim(path, overwrite))
            # What is there has been claimed. What appears from now on is someone else's.
            replacing = overwrite or any(path.exists() for path in results)
            plan = textlapse.make(self.video, self.output, overwrite=replacing, **self.options)
        warnings = list(dict.fromkeys(record.getMessage() for record in records))
        outcome = Outcome(plan.length_s, len(plan.steps), sum(step.found for step in plan.steps), warnings)
        segments = [astuple(segment) for segment in plan.segments]
        _write_receipt(
            self.output, inputs=inputs, **self._results(), outcome=vars(outcome), segments=segments
        )
        return outcome

    def segments(self) -> list[Segment]:
        """Of the plan that the result was made from."""
        return [Segment(*segment) for segment in json.loads(receipt_of(self.output).read_text())["segments"]]

    def _inputs(self) -> str:
        named = {"video": self.video}
        if self.video.is_dir():
            footage = (path for path in videos_in(self.video) if not is_result(path))
            named = {f"video/{path.relative_to(self.video).as_posix()}": path for path in footage}
        given = {**named, "code": self.code, **self.options}
        if self.options.get("subtitles", True):
            for name, beside in zip(named, files_beside([*named.values()]), strict=True):
                given |= {str(PurePosixPath(name).with_name(path.name)): path for path in beside}
        return digest_of_json({name: _by_content(value) for name, value in given.items()})

    def _results(self) -> dict[str, str | None]:
        return {"output": content_digest(self.output), "page": _by_content(self.page)}


def receipt_of(output: Path) -> Path:
    """One that still bears its result's own name, and so passes for a video, is renamed."""
    receipt = output.parent / ".receipts" / f"{output.name}.json"
    unmarked = receipt.with_suffix("")
    try:
        unmarked.replace(receipt)
    except OSError:
        return unmarked if os.path.exists(unmarked) else receipt  # noqa: PTH110 (Path may raise)
    return receipt


def _write_receipt(result: Path, **record: Any) -> None:
    with atomic(receipt_of(result)) as partial:
        partial.write_text(json.dumps(record))


@contextmanager
def _claim(result: Path, overwrite: bool) -> Iterator[None]:
    """If the block writes `result`, a receipt says that a batch made it, even after an interruption."""
    if result.exists() and not overwrite and not _is_made(result):
        raise InputError(f"{result} exists, and no batch made it. Move it, or give --overwrite.")
    receipt, stamp = receipt_of(result), _stamp(result)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    earlier = receipt.read_bytes() if receipt.exists() else None
    # An empty receipt holds the name, in case this process dies just after the result is in place.
    receipt.write_bytes(b"")
    is_refused = False
    try:
        yield
    except InputError:
        # The cause may be that another's file took the name.
        is_refused = True
        raise
    finally:
        if not is_refused and _stamp(result) not in (stamp, None):
            _write_receipt(result, output=content_digest(result))
        elif earlier is None:
            receipt.unlink()
        else:
            receipt.write_bytes(earlier)


def _is_made(result: Path) -> bool:
    """Not so if someone has edited the result since, or put another file in its place."""
    with suppress(OSError, ValueError, KeyError, InputError):
        receipt = receipt_of(result).read_text()
        return not receipt or json.loads(receipt)["output"] == content_digest(result)
    return False


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


@contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """What the library warns of inside the block."""
    log, heard = logging.getLogger("textlapse"), BufferingHandler(sys.maxsize)
    heard.addFilter(lambda record: record.levelno >= logging.WARNING and _listener.get() is heard)
    token = _listener.set(heard)
    log.addHandler(heard)
    try:
        yield heard.buffer
    finally:
        log.removeHandler(heard)
        _listener.reset(token)


def _by_content(value: Any) -> Any:
    if not isinstance(value, Path):
        return value
    if value.is_dir():
        return {path.name: _by_content(path) for path in value.iterdir()}
    return content_digest(value)
