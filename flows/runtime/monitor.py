"""What a flow shows while it runs: lines on the terminal and in the UI's log, and artifacts."""

import base64
from pathlib import Path

import pandas as pd
from prefect import get_run_logger
from prefect.artifacts import create_image_artifact, create_table_artifact
from slugify import slugify

from textlapse.core.terminal import printable


def say(line: str) -> None:
    """Print a line, and log it to the UI."""
    line = printable(line)
    print(line, flush=True)
    get_run_logger().info("%s", line)


def show_table(title: str, table: pd.DataFrame) -> None:
    """Show a table in the UI, as an artifact."""
    rows = table.astype(object).where(table.notna(), "").to_dict("records")
    create_table_artifact(rows, key=slugify(title), description=title)  # type: ignore[arg-type]


def show_picture(title: str, png: Path) -> None:
    """The picture travels inside the artifact, since the UI cannot read this machine's files."""
    address = "data:image/png;base64," + base64.b64encode(png.read_bytes()).decode()
    create_image_artifact(address, key=slugify(title), description=title)
