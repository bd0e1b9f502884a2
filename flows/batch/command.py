"""The arguments of `python -m flows batch`."""

import argparse
from pathlib import Path

from features.batch.options import ALTERNATIVES, ARGUMENTS, Options, is_repeated, is_switch, value_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("jobs", type=Path, metavar="FOLDER|JOBS.csv")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the results")
    parser.add_argument("--overwrite", action="store_true", help="replace files that no batch made")
    parser.add_argument("--address", help="a Dask scheduler; by default dask.address of params.yaml")
    shared = parser.add_argument_group("as for `textlapse make`; a column of the same name overrides each")
    groups: dict[str, argparse._ActionsContainer] = {}
    for names in ALTERNATIVES:
        groups |= dict.fromkeys(names, shared.add_mutually_exclusive_group())
    for name, action in ARGUMENTS.items():
        settings: Options = {
            "action": "append" if is_repeated(action) else "store",
            "metavar": action.metavar,
        }
        if is_switch(action):
            settings = {"action": "store_const", "const": action.const}
        elif action.choices:
            settings["choices"] = action.choices
        groups.get(name, shared).add_argument(*action.option_strings, dest=name, help=action.help, **settings)


def shared_options(arguments: argparse.Namespace) -> Options:
    """The options for every job, read as a listing's cells are."""
    options: Options = {}
    for name in ARGUMENTS:
        given = getattr(arguments, name)
        if isinstance(given, bool):
            options[name] = given
        elif isinstance(given, str):
            options[name] = value_of(name, given)
        elif given:
            options[name] = [value for cell in given for value in value_of(name, cell)]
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
