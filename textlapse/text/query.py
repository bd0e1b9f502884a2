"""Reading a job's queries: steps from a text or a file, interests from posts, and phrases to avoid."""

import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

from textlapse.errors import InputError
from textlapse.storage.files import PathLike
from textlapse.text import parse_steps, read_steps

_log = logging.getLogger(__name__)


def read_query(
    text: str | None, text_file: PathLike | None, posts: PathLike | None
) -> tuple[tuple[str, ...], dict[str, float] | None]:
    """The steps of whichever of the three is given and, from posts, the weight of each concept."""
    if [text, text_file, posts].count(None) < 2:
        raise InputError("Give only one of --text, --text-file and --posts.")
    if posts is not None:
        from textlapse.text.interests import find_interests
        from textlapse.text.posts import read_posts

        interests = find_interests(read_posts(Path(posts)))
        _log.info("Interests found: %s.", ", ".join(interests.chief))
        return interests.chief, interests.weights
    if text_file is not None:
        return read_steps(Path(text_file)), None
    if text and re.search(r"\.\w+$", text) and os.path.isfile(text):  # noqa: PTH113 (Path raises on long texts)
        raise InputError(f"The text {text!r} is the name of a file. Give it with --text-file.")
    return () if text is None else parse_steps(text), None


def read_avoided(avoid: str | Sequence[str]) -> tuple[str, ...]:
    """The phrases of `--avoid`, each text split as steps are."""
    try:
        return tuple(
            step for text in ([avoid] if isinstance(avoid, str) else avoid) for step in parse_steps(text)
        )
    except InputError as error:
        raise InputError(f"--avoid: {error}") from None
