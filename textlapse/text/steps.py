"""A typed text or a file into steps."""

from pathlib import Path

from textlapse.errors import InputError


def read_steps(path: Path) -> tuple[str, ...]:
    """The steps of a text file."""
    return parse_steps(path.read_text(encoding="utf-8-sig"))


def parse_steps(text: str) -> tuple[str, ...]:
    """The steps of a typed text."""
    steps = tuple(" ".join(line.split()) for line in text.splitlines() if line.strip())
    if not steps:
        raise InputError("The text is empty. Give a phrase or a list of steps.")
    return steps
