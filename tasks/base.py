"""What all tasks share: a name from what they work on, no Prefect cache, and a rule for trying again."""

import errno
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from textlapse.core.terminal import printable
from textlapse.errors import DownloadError

P = ParamSpec("P")
R = TypeVar("R")

_RETRY_DELAYS_S = [2.0, 10.0]
# What network storage answers during an outage.
_PASSING_ERRNOS = frozenset({errno.EAGAIN, errno.EIO, errno.ESTALE, errno.ETIMEDOUT})


def named_task(work: Callable[P, R]) -> Task[P, R]:
    """Make a task whose runs take the `name` of their first argument."""
    return Task(
        work,
        task_run_name=_run_name,  # type: ignore[arg-type]
        # DVC and the feature cache decide what is stale. Prefect would hash a path's name, not its content.
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(_RETRY_DELAYS_S),
        retry_delay_seconds=_RETRY_DELAYS_S,
        retry_condition_fn=_worth_retrying,
    )


@task(task_run_name="together", cache_policy=NO_CACHE)
def together(items: list[Any], each: Task[..., Any], shared: tuple[Any, ...]) -> list[Any]:
    """Run a task for each item on this worker. A fault takes the place of its item's result."""
    return [each(item, *shared, return_state=True).result(raise_on_failure=False) for item in items]


def can_pass(fault: BaseException | None) -> bool:
    """Whether the fault, or what caused it, may be gone on another try."""
    if fault is None:
        return False
    passing = isinstance(fault, OSError) and fault.errno in _PASSING_ERRNOS
    return passing or isinstance(fault, DownloadError) or can_pass(fault.__cause__)


def _run_name(parameters: dict[str, Any]) -> str:
    return printable(next(iter(parameters.values())).name)


def _worth_retrying(task: object, task_run: object, state: State[Any]) -> bool:
    return isinstance(state.data, BaseException) and can_pass(state.data)
