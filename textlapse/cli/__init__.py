"""The `textlapse` command: each verb calls the function of that name in the library."""

import io
import logging
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textlapse import progress
from textlapse.cli.options import parser
from textlapse.errors import InputError, TextlapseError
from textlapse.terminal import printable


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 when done, 2 for bad input, 1 for other faults, 130 or 143 when stopped."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Leaving by an exception lets half-written files be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        options = vars(parser().parse_args(arguments))
        quiet = options.pop("quiet", False)
        log = logging.getLogger("textlapse")
        log.handlers = [_Notices()]
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        with progress.showing(not quiet):
            summary = _run(options.pop("verb"), options)
        if not quiet:
            print(summary)
    except KeyboardInterrupt:
        _say("Stopped.")
        return 130
    except TextlapseError as error:
        _say(str(error))
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        _say(f"{error}. Check the disk's free space and the folder's permissions.")
        return 1
    return 0


def _run(verb: str, options: dict[str, Any]) -> str:
    from textlapse import api
    from textlapse.summary import summarise

    if verb == "demo":
        from textlapse.demo import write_demo

        verb, options = (
            "make",
            {**write_demo(options.pop("folder"), options.get("overwrite", False)), **options},
        )
    if verb == "plan":
        options.setdefault("output", api.default_output(options["videos"], "plan.json"))
    plan = {"make": api.make, "plan": api.plan, "render": api.render}[verb](**options)  # type: ignore[operator]
    return summarise(plan, Path(options.get("output") or api.default_output(plan.sources)))


def _say(message: str) -> None:
    print(f"textlapse: {printable(message)}", file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(record.getMessage())
