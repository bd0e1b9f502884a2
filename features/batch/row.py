"""A job as a batch lists it, perhaps from a row that cannot be done."""

from dataclasses import dataclass

from features.batch.jobs import Job, Outcome
from textlapse.errors import InputError


@dataclass(frozen=True)
class BatchJob(Job):
    line: int | None = None
    """Of its row in the CSV."""
    fault: str = ""
    """What is wrong with its row. The job then fails, and the others go on."""

    def done(self) -> Outcome | None:
        return None if self.fault else super().done()

    def run(self, overwrite: bool = False) -> Outcome:
        if self.fault:
            raise InputError(self.fault)
        return super().run(overwrite)
