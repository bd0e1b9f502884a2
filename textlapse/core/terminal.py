"""Showing users' text on a terminal."""

from collections.abc import Sequence

# Colours and cursor moves, titles and link targets, and the reset that `tput` writes.
TERMINAL_ESCAPE = r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)"


def printable(line: str) -> str:
    """A file name or a step cannot start a new line or drive the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in line)


def listed(items: Sequence[object], most: int = 1) -> str:
    """The first `most` items and a count of the rest: `a, b and 7 more`."""
    shown = ", ".join(map(str, items[:most]))
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")
