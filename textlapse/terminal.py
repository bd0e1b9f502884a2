"""Showing users' text on a terminal."""


def printable(line: str) -> str:
    """A file name or a step cannot start a new line or drive the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in line)
