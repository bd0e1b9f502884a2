"""Each verb calls the function of that name in the library."""

import io
import logging
import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textlapse import progress
from textlapse.cli.options import VERBS, parse
from textlapse.core.terminal import printable
from textlapse.errors import InputError, TextlapseError

_MOST_OF_A_KIND = 8


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = parse(arguments)
        quiet = options.pop("quiet", False)
        log, notices = logging.getLogger("textlapse"), _Notices()
        log.handlers = [notices]
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        with progress.showing(not quiet):
            summary = _run(options.pop("verb"), options)
        notices.count_suppressed()
        if not quiet:
            print(summary, flush=True)
    except BrokenPipeError:
        # The work is done, and a reader such as `head` has seen enough of the summary.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except TextlapseError as error:
        _print_notice(str(error))
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        _print_notice(f"{error}. Check the disk's free space and the folder's permissions.")
        return 1
    return 0


def _run(verb: str, options: dict[str, Any]) -> str:
    from textlapse import api
    from textlapse.cli.summary import summarise
    from textlapse.export.names import default_output, default_rendering

    if verb == "demo":
        verb, options = "make", _demo(**options)
    if verb != "render" and "output" not in options:
        options["output"] = default_output(options["videos"], VERBS[verb].ending)
    plan = getattr(api, verb)(**options)
    return summarise(plan, options.get("output") or default_rendering(plan.sources, options["plan"]))


def _demo(folder: Path, overwrite: bool = False) -> dict[str, Any]:
    """Write the sample video and its text, and return the options that shorten it."""
    from textlapse.demo import TEXT, write_sample
    from textlapse.storage.outputs import check_output

    video, text_file, output = paths = [folder / name for name in ("long.mp4", "steps.md", "short.mp4")]
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        check_output(path, [path.suffix], [], overwrite)
    write_sample(video)
    text_file.write_text(TEXT, encoding="utf-8")
    command = ["make", video, "--text-file", text_file, "--length", "20s", "-o", output]
    logging.getLogger(__name__).info("Now running: textlapse %s", shlex.join(map(str, command)))
    return {"videos": [video], "output": output, "text_file": text_file, "length": 20, "overwrite": overwrite}


def _print_notice(message: str) -> None:
    print(f"textlapse: {printable(message)}", file=sys.stderr)


class _Notices(logging.Handler):
    """Prints each message once, though a run may open a file several times, and only a few of a kind."""

    def __init__(self) -> None:
        super().__init__()
        self._kinds: dict[str, dict[str, None]] = defaultdict(dict)

    def emit(self, record: logging.LogRecord) -> None:
        messages = self._kinds[str(record.msg)]
        if (message := record.getMessage()) not in messages:
            messages[message] = None
            if len(messages) <= _MOST_OF_A_KIND:
                _print_notice(message)

    def count_suppressed(self) -> None:
        for messages in self._kinds.values():
            if suppressed := list(messages)[_MOST_OF_A_KIND:]:
                more = len(suppressed) - 1
                _print_notice(suppressed[-1] + f" (And {more:,} more like this.)" * (more > 0))
