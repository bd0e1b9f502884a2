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
_CODE_PAGES = (874, 932, 949, *range(1250, 1258))
_WORLDWIDE = (*WESTERN, *(f"cp{page}" for page in _CODE_PAGES), "gb18030", "big5", "mac-roman")
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0xC0, 0x430))))
_GARBLED = re.compile(
    rf"[a-zß-ÿ.,!?\d][{_CAPITALS}]|[{_CAPITALS}]\d|\d[ß-ÿ¡]|¼[CF]\b"  # "cafÈ", "Û5", "180¡C"
    r"|\b[ÁÂÃÄÆÇÊ-ÖØ-Þë-öø-ÿ]\b|\b[ÒÔÕ][a-z]"  # A letter for a dash, a bullet or a quotation mark
    r"|[a-z](?:[•“”][a-z]|[¡¼½¾¿]|\u2018(?![stmd]\b|ll|re|ve)|\u2013[aeo]s?\b|\u2014n\b)"  # And the reverse
    r"|[\x80-\x9f\xb8\ufffd\ufb01\ufb02\u02c6-\u02dd\u2200-\u22ff\u25ca\uf8ff\u201a\u2020\u2021\u2030\u2044"
    r"ƒ¤¦¨¬¯¶Ωπ]"  # Characters that prose does not use
)
# Windows-1252 has these for Mac Roman's é, ä, ö, ü, û, å, ú, ã, õ and its dash. They are rare in the West.
_RARE = re.compile(r"[ŽŠšŸžÐ\u2039\u203a]|[a-z]Œ|(?<!\w)[¥Ñ](?![\d\w])")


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
    encoding = chardet.detect(plain, include_encodings=encodings, max_bytes=len(data) + 1)["encoding"]
    if not encoding or data.startswith((b"{\\rtf", b"bplist00")):
        raise InputError(
            f"{str(path)!r} is not plain text, but a PDF, Word, RTF, Excel or other binary file. "
            "Save it as plain text or CSV (UTF-8), and use that."
        )
    text = data.decode(_mac_or_windows(data, codecs.lookup(encoding).name), "replace")
    return re.sub(r"\r(?:\r?\n)?", "\n", re.sub(TERMINAL_ESCAPE, "", text).removesuffix("\x1a"))


def _mac_or_windows(data: bytes, detected: str) -> str:
    """chardet confuses Mac Roman with Windows' code pages where accents are few. The words' shapes decide."""
    if data.isascii() or not detected.startswith(("cp125", "mac-roman")):
        return detected
    windows = "cp1252" if detected == "mac-roman" else detected
    as_windows = data.decode(windows, "replace")
    windows_faults, mac_faults = (len(_GARBLED.findall(t)) for t in (as_windows, data.decode("mac-roman")))
    if windows == "cp1252":
        return "mac-roman" if mac_faults < windows_faults + len(_RARE.findall(as_windows)) else windows
    return "mac-roman" if windows_faults and not mac_faults else windows
