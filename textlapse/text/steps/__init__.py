"""A typed text or a file into steps. Parsers are imported when needed, since start-up time counts."""

import re
from contextlib import suppress
from pathlib import Path

from textlapse.core import limits
from textlapse.errors import InputError
from textlapse.storage.text_files import WESTERN, decode, opened
from textlapse.text.markup import LINK, is_page, one_line, visible, without_markdown
from textlapse.text.splitting import has_words, sentences

# A saved page can carry its pictures inside it.
_MAX_FILE_BYTES = 50_000_000
_MAX_TEXT_CHARACTERS = 250 * limits.MAX_SENTENCES
_ADDRESS = "is a web address, and nothing is fetched. Save the page and give the file."
_TOO_LONG = f"The text is longer than the limit of {limits.MAX_SENTENCES:,} sentences. Keep only the steps."


def read_steps(path: Path) -> tuple[str, ...]:
    """The steps of a text file, a Markdown file, a saved web page, or a list as JSON or CSV."""
    if path.suffix.lower() in (".url", ".webloc"):
        raise InputError(f"{str(path)!r} {_ADDRESS}")
    with opened(path) as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        size = f"{_MAX_FILE_BYTES // 1_000_000} MB"
        raise InputError(
            f"{str(path)!r} is over {size}, too large for a text. Give a file with only the steps."
        )
    text = decode(_unpacked(data), path, WESTERN)
    if not text.strip():
        raise InputError(f"{str(path)!r} is empty. Write a phrase or a list of steps in it.")
    try:
        steps = _structured_steps(text, path)
        return parse_steps(text) if steps is None else _checked(steps)
    except RecursionError:
        raise InputError(
            f"{str(path)!r} is nested too deeply to read. Copy its steps to a text file."
        ) from None


def parse_steps(text: str) -> tuple[str, ...]:
    """The steps of a typed or pasted text: a phrase, a list, prose or Markdown."""
    if not text.strip():
        raise InputError("The text is empty. Give a phrase or a list of steps.")
    if re.fullmatch(LINK, text.strip()):
        raise InputError(f"The text {_ADDRESS}")
    return _checked(_text_steps(text, is_markdown=True))


def _unpacked(data: bytes) -> bytes:
    """The page inside what a browser saves as one file: MHTML, or Safari's web archive. Else `data`."""
    if data.startswith(b"bplist00"):
        import plistlib

        with suppress(ValueError, KeyError, TypeError):
            return bytes(plistlib.loads(data)["WebMainResource"]["WebResourceData"])
    if not re.match(rb"(?:[\w-]+:.*\n|[ \t].*\n)*?Content-Type: multipart/related", data[:4096]):
        return data
    import email

    pages = (part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    page = next((part.get_payload(decode=True) for part in pages), None)
    return page if isinstance(page, bytes) else b""


def _structured_steps(text: str, path: Path) -> list[str] | None:
    """The steps of a page, JSON or a table. None for plain text and Markdown."""
    suffix = path.suffix.lower()
    is_fragment = text.lstrip().startswith("<") and re.search(r"(?i)</(?:p|li|div|script|body)>", text)
    if (
        is_page(text)
        or (suffix in (".html", ".htm", ".xhtml") and "<" in text)
        or (is_fragment and suffix not in (".md", ".markdown"))
    ):
        return _page_steps(text)
    is_json = suffix in (".json", ".jsonld") or re.match(r'\s*\[?\s*\{\s*"', text)
    # Markdown starts like a list of strings if its first link has a quoted title.
    if is_json or re.match(r'\s*\[\s*"', text):
        from textlapse.text.steps.schema import json_steps

        if (steps := json_steps(text)) is not None:
            return steps
        if is_json:
            raise InputError(
                f"{str(path)!r} is not valid JSON. Correct it, or copy its steps to a text file."
            )
    if re.search(r"(?m)^[\d:]+:\d\d[.,]\d+ --> \d", text[:1000]):
        raise InputError(
            f"{str(path)!r} holds subtitles, not steps. Put it beside the video, under the video's name."
        )
    is_csv = suffix in (".csv", ".tsv")
    if len(text) <= _MAX_TEXT_CHARACTERS and (is_csv or "\t" in text.partition("\n")[0]):
        from textlapse.text.steps.tables import table_steps

        return table_steps(text, is_csv=is_csv)
    return None


def _page_steps(markup: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    from textlapse.text.steps.schema import declared_steps
    from textlapse.text.webpage import main_text

    page = LexborHTMLParser(markup)
    return declared_steps(page) or _text_steps(main_text(page), is_markdown=False)


def _text_steps(text: str, *, is_markdown: bool) -> list[str]:
    from textlapse.text.steps.layout import caption_lines, parse_blocks
    from textlapse.text.steps.outline import select_steps

    # Word processors export Markdown with its pictures inside.
    text = re.sub(r"data:image/[\w+]+;base64,[\w+/=]+", "picture", text)
    if len(text) > _MAX_TEXT_CHARACTERS or len(re.findall(r"\w.*", text)) > 5 * limits.MAX_SENTENCES:
        raise InputError(_TOO_LONG)
    text, clean = visible(text), without_markdown if is_markdown else one_line
    return list(filter(has_words, map(clean, caption_lines(text)))) or select_steps(parse_blocks(text, clean))


def _checked(steps: list[str]) -> tuple[str, ...]:
    from textlapse.text.steps.english import require_english

    if not any(map(has_words, steps)):
        raise InputError("The text has no steps or words to look for. Give a phrase or a list of steps.")
    if (
        sum(map(len, steps)) > _MAX_TEXT_CHARACTERS
        or sum(len(sentences(s)) for s in steps) > limits.MAX_SENTENCES
    ):
        raise InputError(_TOO_LONG)
    require_english(tuple(steps))
    return tuple(steps)
