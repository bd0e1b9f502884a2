"""Turning a user's file into text. Every reader does so here."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from textlapse.core.terminal import TERMINAL_ESCAPE
from textlapse.errors import InputError

# Among all code pages, a few accents in English are too little to go on: "½" comes out as Polish.
WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# For what may be in any language, as subtitles and the names of files may.
_WORLDWIDE = (*WESTERN, *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5")
# Mac Roman as Windows shows it: "sautŽ", "donÕt", "180¡C", or a byte that Windows lacks.
_MISREAD = re.compile(r"[a-z][ŠŒŽŸÉÐÑÓÕ]|\d[¡Ð]|ƒ[a-z]|[\ufffd\u2021\u02c6\u02dc]")
# Anything but the dashes, bullets and accents that make chardet take Windows text for Mac Roman.
_DOUBTFUL = re.compile(r"[^\0-\x7f—\u2013•Éà-ÿ]|[a-z][—\u2013][aeon]s?\b")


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
    """A user's file as text, in whatever usual encoding it was saved."""
    with opened(path) as file:
        return decode(file.read(largest_bytes), path)


def decode(data: bytes, path: Path, encodings: Sequence[str] = _WORLDWIDE) -> str:
    """The text in `data`, without terminal codes or DOS's end mark, and with newlines for line ends."""
    import chardet

    # A few control bytes pass for a binary file. Only a copy is blanked, since in UTF-16 they may be letters.
    plain = re.sub(rf"{TERMINAL_ESCAPE}|\x1a\Z".encode(), lambda code: b" " * len(code[0]), data)
    candidates = (*encodings, "mac-roman")
    encoding = chardet.detect(plain, include_encodings=candidates, max_bytes=len(data) + 1)["encoding"]
    if not encoding or data.startswith((b"{\\rtf", b"bplist00")):
        raise InputError(
            f"{str(path)!r} is not plain text, but a PDF, Word, RTF, Excel or other binary file. "
            "Save it as plain text or CSV (UTF-8), and use that."
        )
    text = _windows_or_mac(data, encoding, path)
    return re.sub(r"\r(?:\r?\n)?", "\n", re.sub(TERMINAL_ESCAPE, "", text).removesuffix("\x1a"))


def _windows_or_mac(data: bytes, detected: str, path: Path) -> str:
    """The text as detected, except that Mac Roman, being far rarer than Windows-1252, needs a second sign."""
    is_mac = detected == "MacRoman"
    text = data.decode("cp1252" if is_mac else detected, "replace")
    if not is_mac and not codecs.lookup(detected).name.startswith("cp125"):
        return text
    # One slip among many good accents shows nothing.
    is_misread = 20 * len(_MISREAD.findall(text)) > len(re.findall(rb"[\x80-\xff]", data))
    if is_mac and is_misread:
        return data.decode("mac-roman")
    if is_misread or (is_mac and _DOUBTFUL.search(text)):
        raise InputError(
            f"{str(path)!r} may be in Mac Roman or in a Windows encoding, whose accents differ. "
            "Save it as UTF-8, and use that."
        )
    return text
