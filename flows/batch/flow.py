"""The batch flow, and its summary."""

import csv
from pathlib import Path

import pandas as pd
from prefect import flow

from features.batch.jobs import BatchJob, Outcome
from features.batch.listing import list_jobs
from features.batch.options import Options
from flows.runtime.cluster import limit_workers
from flows.runtime.fanout import attempt_all
from flows.runtime.monitor import say, show_table
from tasks.shorten import shorten
from textlapse.core.terminal import printable
from textlapse.errors import InputError, TextlapseError
from textlapse.storage.files import atomic

SUMMARY = "batch-summary.csv"
_ROWS_SHOWN = 200
# A spreadsheet runs a cell that starts like a formula. One that expects another separator than the comma
# overlooks the quotes, and starts a cell after each of its own.
_BEFORE_FORMULA = r"""((?:^|[,;|\t])[\s"]*)([=+\-@])"""


@flow
def batch(source: Path, folder: Path, shared: Options, overwrite: bool) -> int:
    """Do the jobs that are missing or changed, and count those that failed."""
    jobs = list_jobs(source, folder, shared)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise InputError(f"Cannot make the folder {folder} ({fault.strerror}). Choose another.") from fault
    earlier = [job.done() for job in jobs]
    missing = [job for job, outcome in zip(jobs, earlier, strict=True) if not outcome]
    limit_workers(len(missing))
    results = iter(attempt_all(shorten, missing, overwrite, gpu=any(job.needs_gpu for job in missing)))
    rows = [
        _row(job, folder, "kept" if outcome else "made", outcome or next(results))
        for job, outcome in zip(jobs, earlier, strict=True)
    ]
    _summarise(rows, folder)
    return sum(row["status"] == "failed" for row in rows)


def _row(job: BatchJob, folder: Path, status: str, result: Outcome | Exception) -> dict[str, str]:
    row = {"video": job.name, "status": status, "line": str(job.line or "")}
    if isinstance(result, Exception):
        kind = "" if isinstance(result, TextlapseError) else f"{type(result).__name__}: "
        return row | {"status": "failed", "cause": f"{kind}{result}"}
    return row | {
        "output": str(job.output.relative_to(folder.absolute())),
        "length_s": f"{result.length_s:.2f}",
        "steps_found": f"{result.found} of {result.steps}" if result.steps else "",
        "unsure": str(result.unsure) if result.steps else "",
        "warnings": " ".join(result.warnings),
    }


def _summarise(rows: list[dict[str, str]], folder: Path) -> None:
    brief = ["video", "status", "output", "length_s", "steps_found", "unsure"]
    table = (
        pd.DataFrame(rows, columns=[*brief, "cause", "warnings", "line"], dtype=object)
        .fillna("")
        .map(printable)
    )
    with atomic(folder / SUMMARY) as partial:
        inert = table.replace(_BEFORE_FORMULA, r"\1'\2", regex=True)
        # A spreadsheet needs the mark to read UTF-8.
        inert.to_csv(partial, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_ALL)
    failed = table[table.status == "failed"]
    show_table("Batch", pd.concat([failed, table.drop(failed.index)]).head(_ROWS_SHOWN))
    if len(table) <= _ROWS_SHOWN:
        shown = [brief, *table[brief].to_numpy()]
        widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
        print("\n".join("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in shown))
    names = table.video + table.line.map(lambda line: line and f" (line {line})")
    for label, column in (("Warning for", table.warnings), ("Failed", table.cause)):
        for name, message in zip(names, column, strict=True):
            if message:
                say(f"{label} {name}: {message}")
    counts = ", ".join(f"{(table.status == status).sum()} {status}" for status in ("made", "kept", "failed"))
    say(f"batch: {counts}; see {folder / SUMMARY}")
