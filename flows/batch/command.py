"""The arguments of `python -m flows batch`."""

import argparse
from dataclasses import replace
from pathlib import Path

from features.batch.options import OPTIONS, Options, value_of
from textlapse.cli.options import add_options

_GROUP = "as for `textlapse make`; a column of the same name overrides each"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The batch's own arguments, and the options of `textlapse make`."""
    parser.add_argument("jobs", type=Path, metavar="FOLDER|JOBS.csv")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the results")
    parser.add_argument("--overwrite", action="store_true", help="replace files that no batch made")
    parser.add_argument("--address", help="a Dask scheduler; by default dask.address of params.yaml")
    # A value stays text until it is read as a cell. A switch takes none, since jobs cannot share a report.
    shared = {
        name: replace(option, group=_GROUP, parse=None, metavar=None if option.is_switch else option.metavar)
        for name, option in OPTIONS.items()
    }
    add_options(parser, shared)


def shared_options(arguments: argparse.Namespace) -> Options:
    """The options for every job, read as a listing's cells are."""
    options = {name: given for name, given in vars(arguments).items() if name in OPTIONS}
    for name, given in options.items():
        if OPTIONS[name].is_repeated:
            options[name] = [value for cell in given for value in value_of(name, cell)]
        elif not OPTIONS[name].is_switch:
            options[name] = value_of(name, given)
    return options


def run(arguments: argparse.Namespace) -> int:
    """The exit status: 1 if any job failed."""
    from flows.batch.flow import batch
    from flows.runtime.launch import on_cluster

    shared = shared_options(arguments)
    failed = on_cluster(batch, arguments.address)(
        arguments.jobs, arguments.output, shared, arguments.overwrite
    )
    return int(failed > 0)
