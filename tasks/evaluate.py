from typing import Any

from threadpoolctl import threadpool_limits

from features.evaluate.suites import Row, Run, suite
from features.settings import Settings
from tasks.base import named_task
from textlapse.core.threads import one_thread
from textlapse.errors import InputError


@named_task
def measure(case: Any, suite_name: str, run: Run, options: Settings) -> list[Row]:
    """The rows of one case of a suite."""
    try:
        module = suite(suite_name)
        # Matrix products and encoded pictures vary a little with the number of threads, so with the cluster.
        with threadpool_limits(1), one_thread():
            return module.measure(case, run, options)
    except InputError as fault:
        raise InputError(f"{case.name}: {fault}") from fault
