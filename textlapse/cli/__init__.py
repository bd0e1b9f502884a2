"""The `textlapse` command. This much loads at once, so that a signal finds its handler in place."""

import atexit
import gc
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

# Windows has SIGBREAK and no SIGHUP.
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 when done, 2 for bad input, 1 for other faults, and 128 plus a signal that stops it."""
    # Python would end by collecting all that the libraries have made, which is a tenth of a warm run.
    atexit.register(gc.freeze)
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        # A closing terminal hangs up twice, and the second must not cut the clearing up short.
        repeated = number in received and number == getattr(signal, "SIGHUP", None)
        received.append(number)
        if not repeated:
            # Leaving by an exception lets half-written files be removed.
            raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in _STOPS if hasattr(signal, name)]
    # What is ignored, as under nohup, stays so.
    before = {n: signal.signal(n, stop) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        from textlapse.cli.run import run

        return run(sys.argv[1:] if arguments is None else arguments)
    except BaseException as error:
        # A library that is interrupted while it loads may raise an error of its own instead.
        if not received and not isinstance(error, KeyboardInterrupt):
            raise
        with suppress(OSError):
            print("textlapse: Stopped.", file=sys.stderr)
        return 128 + (received[0] if received else signal.SIGINT)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
