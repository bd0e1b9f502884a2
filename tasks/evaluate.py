from typing import Any

from features.settings import Settings
from features.suites import Row, Run, suite
from tasks.base import named_task
from textlapse.errors import InputError


@named_task
def measure(case: Any, suite_name: str, run: Run, options: Settings) -> list[Row]:
    try:
        return suite(suite_name).measure(case, run, options)
    except InputError as fault:
        raise InputError(f"{case.name}: {fault}") from fault
