"""Prefect flows: one for each DVC stage, and batch. `python -m flows NAME` runs one."""

import tasks  # noqa: F401 - its settings must be in place before Prefect is imported.
