from prefect import get_run_logger

from features.batch.jobs import Job, Outcome
from tasks.base import named_task
from textlapse.core.terminal import printable


@named_task
def shorten(job: Job, overwrite: bool) -> Outcome:
    outcome = job.run(overwrite)
    get_run_logger().info("Wrote %s: %.1f s.", printable(str(job.output)), outcome.length_s)
    return outcome
