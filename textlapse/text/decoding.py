"""Turning a file into text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from textlapse.errors import InputError
from textlapse.text.markup import TERMINAL_ESCAPE

# Among all code pages, a few accents in English are too little to go on: "½" comes out as Polish.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Word processors' formats that can consist of printable characters alone.
_DOCUMENT_STARTS = {"%PDF-": "a PDF file", "{\\rtf": "an RTF file"}


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    """Open a user's file, and report any failure to read it as an `InputError`."""
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        reason = error.strerror or "it is damaged"
        raise InputError(
            f"Cannot read {str(path)!r}: {reason}. Check the path and its permissions."
        ) from None


def encoding_of(data: bytes, among: Sequence[str]) -> str | None:
    """None for a binary file."""
    import chardet

    # A few control bytes pass for a binary file: a terminal's colours, or the mark that DOS ends a file with.
    plain = re.sub(TERMINAL_ESCAPE.encode(), b"", data).removesuffix(b"\x1a")
    return chardet.detect(plain, include_encodings=among, max_bytes=len(data) + 1)["encoding"]


def decode(data: bytes, name: str) -> str:
    """The text in `data`, with every kind of line end as a newline. `name` is for messages."""
    encoding = encoding_of(data, _ENCODINGS)
    text = data.decode(encoding or "ascii", "replace")
    kind = next((kind for start, kind in _DOCUMENT_STARTS.items() if text.startswith(start)), None)
    if kind or not encoding:
        kind = kind or "a Word document or another binary file"
        raise InputError(f"{name!r} is {kind}, not text. Save its words as plain text (UTF-8) and use that.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
