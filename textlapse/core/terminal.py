"""Showing users' text on a terminal."""

# Colours and cursor moves, titles and link targets, and the reset that `tput` writes.
TERMINAL_ESCAPE = r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)"


def printable(line: str) -> str:
    """A file name or a step cannot start a new line or drive the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in line)
