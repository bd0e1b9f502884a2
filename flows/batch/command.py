"""The arguments of `python -m flows batch`."""

import argparse
from pathlib import Path

OPTIONS = {
    "text": "a phrase, or steps one a line",
    "text_file": "a file of steps",
    "posts": "a person's posts",
    "length": "the length of each result, such as 90, 2m or 1:30",
    "speed": "the speed-up, in place of a length",
    "max_speed": "the top speed",
    "scorer": "as for textlapse make",
    "style": "as for textlapse make",
    "weights": "as for textlapse make",
}
"""Each is an argument for all jobs, and a column that overrides it for one."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("jobs", type=Path, metavar="FOLDER|JOBS.csv")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the results")
    for name, meaning in OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--overwrite", action="store_true", help="replace files that no batch made")
    parser.add_argument("--address", help="a Dask scheduler; by default dask.address of params.yaml")


def run(arguments: argparse.Namespace) -> int:
    """The exit status: 1 if any job failed."""
    from flows.batch.flow import batch
    from flows.runtime.launch import on_cluster

    defaults = {name: given for name in OPTIONS if (given := getattr(arguments, name)) is not None}
    failed = on_cluster(batch, arguments.address)(
        arguments.jobs, arguments.output, defaults, arguments.device, arguments.overwrite
    )
    return int(failed > 0)
