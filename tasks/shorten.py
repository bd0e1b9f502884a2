"""One job of a batch, as a task."""

from prefect import get_run_logger

from features.batch.jobs import BatchJob, Outcome
from tasks.base import named_task
from textlapse.core.terminal import printable


@named_task
def shorten(job: BatchJob, overwrite: bool) -> Outcome:
    """Make the job's result."""
    outcome = job.run(overwrite)
    get_run_logger().info("Wrote %s: %.1f s.", printable(str(job.output)), outcome.length_s)
    return outcome
