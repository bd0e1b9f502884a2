"""One video to shorten, with a receipt beside the result so that it is done once."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import astuple, dataclass
from importlib.metadata import version
from logging.handlers import BufferingHandler
from pathlib import Path, PurePosixPath
from typing import Any

import textlapse
from features.batch.receipts import claim, read_receipt
from textlapse.core.plan import Plan, Segment
from textlapse.errors import InputError
from textlapse.export.labels import MISFIT
from textlapse.extract.speech.sidecars import files_beside
from textlapse.storage.digests import content_digest
from textlapse.storage.folders import digest_of_json
from textlapse.video.footage import is_result, videos_in

_VERSION = version("textlapse")
# Jobs may share a process, and each has threads of its own, which inherit its context.
_listener: ContextVar[logging.Handler | None] = ContextVar("listener", default=None)


@dataclass(frozen=True)
class Outcome:
    """What the summary says of a finished job."""

    length_s: float
    steps: int
    found: int
    warnings: list[str]
    """The library's, which a worker has no terminal to show. A text that does not fit comes first."""
    unsure: int = 0
    """How many of the steps that were found."""

    @classmethod
    def of(cls, plan: Plan, warnings: list[str]) -> "Outcome":
        """Count the plan's steps, and give each warning once."""
        warnings = list(dict.fromkeys([MISFIT] * (not plan.fits) + warnings))
        found, unsure = sum(step.found for step in plan.steps), sum(step.unsure for step in plan.steps)
        return cls(plan.length_s, len(plan.steps), found, warnings, unsure)


@dataclass(frozen=True)
class BatchJob:
    """One call of `textlapse.make`."""

    name: str
    video: Path
    """A file, or a folder that holds one recording."""
    output: Path
    options: Mapping[str, Any]
    """For `textlapse.make`. A Path among them counts by its content, so `report` is a str."""
    code: str = _VERSION
    """Stands for the code that does the job: a result made by other code is made again."""
    line: int | None = None
    """Of its row, if it is from a CSV."""
    fault: str = ""
    """What is wrong with its row. The job then fails, and the others go on."""

    @property
    def page(self) -> Path | None:
        """Where its report goes."""
        return Path(report) if isinstance(report := self.options.get("report"), str) else None

    @property
    def needs_gpu(self) -> bool:
        """Whether only a worker with a GPU may take it."""
        return self.options.get("device") == "cuda"

    def done(self) -> Outcome | None:
        """The outcome of an earlier run, if its inputs and its results are unchanged."""
        if self.fault:
            return None
        with suppress(OSError, ValueError, KeyError, InputError):
            receipt = read_receipt(self.output)
            if receipt["inputs"] == self._inputs() and self._results().items() <= receipt.items():
                return Outcome(**receipt["outcome"])
        return None

    def run(self, overwrite: bool = False) -> Outcome:
        """Make the result and its receipt. Only `overwrite` replaces a file that no batch made."""
        if self.fault:
            raise InputError(self.fault)
        inputs = self._inputs()
        page_claim = claim(self.page, overwrite) if self.page else nullcontext({"output": None})
        with claim(self.output, overwrite) as receipt:
            with page_claim as page_receipt, _warnings() as records:
                # What is there has been claimed. What appears from now on is someone else's.
                replacing = overwrite or any(path.exists() for path in (self.output, self.page) if path)
                plan = textlapse.make(self.video, self.output, overwrite=replacing, **self.options)
            outcome = Outcome.of(plan, [record.getMessage() for record in records])
            segments = [astuple(segment) for segment in plan.segments]
            receipt.update(
                inputs=inputs, page=page_receipt["output"], outcome=vars(outcome), segments=segments
            )
        return outcome

    def segments(self) -> list[Segment]:
        """Of the plan that the result was made from."""
        return [Segment(*segment) for segment in read_receipt(self.output)["segments"]]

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
