"""Tables, plots and an example video for each style."""

from pathlib import Path
from typing import Any

from prefect import flow

from features.batch.receipts import receipt_of
from features.extracting import share_with_command
from features.report import examples, write_report
from features.report.page import Page
from features.settings import Settings
from features.store import Store
from flows.runtime.cluster import limit_workers
from flows.runtime.fanout import fan_out
from flows.runtime.monitor import say, show_picture
from tasks.shorten import shorten


class Report(Settings, frozen=True):
    examples: dict[str, dict[str, Any]]


@flow
def report(settings: Report, device: str) -> None:
    """Render the examples, and write the report."""
    store = Store(Path.cwd())
    jobs = examples.jobs(store, settings.examples, device)
    missing = [job for job in jobs if not job.done()]
    for job in missing:
        share_with_command(job.name, store)
    limit_workers(len(missing))
    fan_out(shorten, missing, True, gpu=any(job.needs_gpu for job in missing))

    page = Page(store, jobs)
    write_report(page)
    for title, png in page.pictures.items():
        show_picture(title, png)
    outputs = [job.output for job in jobs]
    store.prune("report", [*page.files, *outputs, *map(receipt_of, outputs)])
    say(f"report: out/report/report.md; {len(missing)} examples rendered, {len(jobs) - len(missing)} kept")
