"""The `textlapse` command: each verb calls the function of that name in the library."""

import io
import logging
import os
import shlex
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
            print(summary, flush=True)
    except BrokenPipeError:
        # The work is done, and a reader such as `head` has seen enough of the summary.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
        verb, options = "make", _demo(**options)
    if verb == "plan":
        options.setdefault("output", api.default_output(options["videos"], "plan.json"))
    plan = {"make": api.make, "plan": api.plan, "render": api.render}[verb](**options)  # type: ignore[operator]
    return summarise(plan, Path(options.get("output") or api.default_output(plan.sources)))


def _demo(folder: Path, overwrite: bool = False) -> dict[str, Any]:
    """Write the sample video and its text, and return the options that shorten it."""
    from textlapse.demo import TEXT, write_sample
    from textlapse.outputs import check_output

    video, text_file, output = paths = [folder / name for name in ("long.mp4", "steps.md", "short.mp4")]
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        check_output(path, [path.suffix], [], overwrite)
    write_sample(video)
    text_file.write_text(TEXT, encoding="utf-8")
    command = ["make", video, "--text-file", text_file, "--length", "20s", "-o", output]
    logging.getLogger(__name__).info("Now running: textlapse %s", shlex.join(map(str, command)))
    return {"videos": [video], "output": output, "text_file": text_file, "length": 20, "overwrite": overwrite}


def _say(message: str) -> None:
    print(f"textlapse: {printable(message)}", file=sys.stderr)


class _Notices(logging.Handler):
    """Says each thing once, though a run may open a file or try a style several times."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            _say(message)
