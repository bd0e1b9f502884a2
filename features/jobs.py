"""One video to shorten, with a receipt beside the result so that it is done once."""

import json
import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import astuple, dataclass
from importlib.metadata import version
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import textlapse
from textlapse.errors import InputError
from textlapse.extract.cache import content_digest
from textlapse.extract.folders import digest_of_json
from textlapse.extract.subtitles import files_beside
from textlapse.files import atomic
from textlapse.plans import Segment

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
    output: Path
    options: Mapping[str, Any]
    """For `textlapse.make`. A Path among them counts by its content, so `report` is a str."""
    code: str = _VERSION
    """Stands for the code that does the job: a result made by other code is made again."""

    @property
    def page(self) -> Path | None:
        """Where its report goes."""
        return Path(report) if isinstance(report := self.options.get("report"), str) else None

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
            for path in filter(None, (self.output, self.page)):
                claims.enter_context(_claim(path, overwrite))
            plan = textlapse.make(self.video, self.output, overwrite=True, **self.options)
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
        beside = files_beside(self.video) if self.options.get("subtitles", True) else []
        given = {"video": self.video, "code": self.code, **self.options} | {
            path.name: path for path in beside
        }
        return digest_of_json({name: _by_content(value) for name, value in given.items()})

    def _results(self) -> dict[str, str | None]:
        return {"output": content_digest(self.output), "page": _by_content(self.page)}


def receipt_of(output: Path) -> Path:
    return output.parent / ".receipts" / output.name


def _write_receipt(result: Path, **record: Any) -> None:
    with atomic(receipt_of(result)) as partial:
        partial.write_text(json.dumps(record))


@contextmanager
def _claim(result: Path, overwrite: bool) -> Iterator[None]:
    """If the block writes `result`, a receipt says that a batch made it, however the block ends."""
    if result.exists() and not overwrite and not _is_made(result):
        raise InputError(f"{result} exists, and no batch made it. Move it, or give --overwrite.")
    receipt, stamp = receipt_of(result), _stamp(result)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    earlier = receipt.read_bytes() if receipt.exists() else None
    # An empty receipt holds the name, in case this process dies just after the result is in place.
    receipt.write_bytes(b"")
    try:
        yield
    finally:
        if _stamp(result) not in (stamp, None):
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
