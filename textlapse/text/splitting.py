"""Splitting a step into sentences."""

import re


def sentences(step: str) -> list[str]:
    """The sentences of a step."""
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", step)
