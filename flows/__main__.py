"""python -m flows STAGE | ui | batch"""

import argparse
import signal
import sys
import threading
from pathlib import Path

from flows.batch import command
from flows.runtime import server
from textlapse import progress
from textlapse.core.terminal import printable
from textlapse.errors import TextlapseError


def main() -> int:
    """Run the command line, and return its exit status."""
    parser = argparse.ArgumentParser("python -m flows", description="Run one flow of the pipeline.")
    commands = parser.add_subparsers(dest="command", required=True)
    for module in sorted(Path(__file__).parent.glob("[!_]*.py")):
        commands.add_parser(module.stem, help="a stage of dvc.yaml")
    ui = commands.add_parser("ui", help="serve the Prefect UI on loopback")
    ui.add_argument("--port", type=int, default=4200)
    command.add_arguments(commands.add_parser("batch", help="shorten a folder of videos, or a CSV of jobs"))
    arguments = parser.parse_args()
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        if arguments.command == "ui":
            server.serve_ui(arguments.port)
            return 0
        with server.connected(), progress.showing():
            if arguments.command == "batch":
                return command.run(arguments)
            from flows.runtime.launch import run_stage

            run_stage(arguments.command)
            return 0
    except (TextlapseError, OSError) as fault:
        print(printable(f"{arguments.command}: {fault}"), file=sys.stderr)
        return 2
    except BaseException:
        # Ctrl-C can land inside a library that reports it as a fault of its own.
        if interrupted.is_set():
            return 130
        raise


if __name__ == "__main__":
    sys.exit(main())
