"""The arguments of `python -m flows batch`."""

import argparse
from pathlib import Path

from flows.batch.options import ALTERNATIVES, ARGUMENTS, NUMBERS, Options, is_repeated, is_switch, value_of
from textlapse.text.cells import plain_number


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
        elif given is not None:
            cells = [given] if isinstance(given, str) else given
            values = [value_of(name, plain_number(cell) if name in NUMBERS else cell) for cell in cells]
            options[name] = values[0] if isinstance(given, str) else [v for value in values for v in value]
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
