"""A job as a batch lists it: perhaps with a report, and perhaps from a row that cannot be done."""

import logging
import sys
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler
from pathlib import Path
from threading import get_ident

from features.jobs import Job, Outcome, receipt_of
from textlapse.errors import InputError
from textlapse.extract.cache import content_digest
from textlapse.extract.subtitles import files_beside


@dataclass(frozen=True)
class WarnedOutcome(Outcome):
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class BatchJob(Job):
    line: int | None = None
    """Of its row in the CSV."""
    fault: str = ""
    """What is wrong with its row. The job then fails, and the others go on."""

    @property
    def page(self) -> Path | None:
        """Where its report goes."""
        return Path(report) if (report := self.options.get("report")) else None

    def done(self) -> Outcome | None:
        return None if self.fault or (self.page and not _is_receipted(self.page)) else super().done()

    def run(self, overwrite: bool = False) -> WarnedOutcome:
        """With the library's warnings, which a worker has no terminal to show."""
        if self.fault:
            raise InputError(self.fault)
        log, heard, thread = logging.getLogger("textlapse"), BufferingHandler(sys.maxsize), get_ident()
        heard.addFilter(lambda record: record.levelno >= logging.WARNING and record.thread == thread)
        log.addHandler(heard)
        try:
            outcome = self._run_with_report(overwrite)
        finally:
            log.removeHandler(heard)
        warnings = dict.fromkeys(record.getMessage() for record in heard.buffer)
        return WarnedOutcome(**vars(outcome), warnings=tuple(warnings))

    def _run_with_report(self, overwrite: bool) -> Outcome:
        if not (page := self.page):
            return super().run(overwrite)
        if page.exists() and not overwrite and not _is_receipted(page):
            raise InputError(f"{page} exists, and no batch made it. Move it, or give --overwrite.")
        receipt_of(page).parent.mkdir(parents=True, exist_ok=True)
        outcome = super().run(overwrite)
        receipt_of(page).write_text(content_digest(page))
        return outcome

    def _inputs(self) -> str:
        beside = files_beside(self.video) if self.options.get("subtitles", True) else []
        return Job._inputs(replace(self, options={**self.options, **{path.name: path for path in beside}}))


def _is_receipted(page: Path) -> bool:
    receipt = receipt_of(page)
    return page.is_file() and receipt.is_file() and receipt.read_text() == content_digest(page)
