"""Turning a user's file into text. Every reader does so here."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from textlapse.errors import InputError
from textlapse.text.markup import TERMINAL_ESCAPE

# Among all code pages, a few accents in English are too little to go on: "½" comes out as Polish.
# Even Mac Roman is one too many, since it turns Windows' "Zoë" into "ZoÎ".
WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# For what may be in any language, as subtitles and the names of files may.
_WORLDWIDE = (*WESTERN, *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5")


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


def read_text(path: Path, largest_bytes: int = -1) -> str:
    with opened(path) as file:
        return decode(file.read(largest_bytes), path)


def decode(data: bytes, path: Path, encodings: Sequence[str] = _WORLDWIDE) -> str:
    """The text in `data`, without terminal codes or DOS's end mark, and with newlines for line ends."""
    import chardet

    # A few control bytes pass for a binary file. Only a copy is blanked, since in UTF-16 they may be letters.
    plain = re.sub(rf"{TERMINAL_ESCAPE}|\x1a\Z".encode(), lambda code: b" " * len(code[0]), data)
    encoding = chardet.detect(plain, include_encodings=encodings, max_bytes=len(data) + 1)["encoding"]
    if not encoding or data.startswith((b"{\\rtf", b"bplist00")):
        raise InputError(
            f"{str(path)!r} is not plain text, but a PDF, Word, RTF, Excel or other binary file. "
            "Save it as plain text or CSV (UTF-8), and use that."
        )
    text = re.sub(TERMINAL_ESCAPE, "", data.decode(encoding, "replace")).removesuffix("\x1a")
    return re.sub(r"\r(?:\r?\n)?", "\n", text)
