"""A typed text or a file into steps. Parsers are imported when needed, since start-up time counts."""

import re
from pathlib import Path

from textlapse import limits
from textlapse.errors import InputError
from textlapse.text.splitting import has_words, sentences

# A saved page can carry its pictures inside it.
_MAX_FILE_BYTES = 50_000_000
_MAX_TEXT_CHARACTERS = 250 * limits.MAX_SENTENCES
_TOO_LONG = f"The text is longer than the limit of {limits.MAX_SENTENCES:,} sentences. Keep only the steps."


def read_steps(path: Path) -> tuple[str, ...]:
    """The steps of a text file, a Markdown file or a saved web page."""
    from textlapse.text.decoding import decode, opened

    with opened(path) as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        size = f"{_MAX_FILE_BYTES // 1_000_000} MB"
        raise InputError(
            f"{str(path)!r} is over {size}, too large for a text. Give a file with only the steps."
        )
    if re.match(rb"(?:[\w-]+:.*\n|[ \t].*\n)*?Content-Type: multipart/related", data[:4096]):
        data = _archived_page(data)
    text = decode(data, str(path))
    if not text.strip():
        raise InputError(f"{str(path)!r} is empty. Write a phrase or a list of steps in it.")
    is_page = path.suffix.lower() in (".html", ".htm", ".xhtml") and "<" in text
    if path.suffix.lower() not in (".md", ".markdown"):
        is_page |= text.lstrip().startswith("<") and bool(re.search(r"(?i)</(?:p|li|div|script|body)>", text))
    try:
        if is_page or re.match(r"(?i)\s*<(?:!doctype )?html", text):
            return _checked(_page_steps(text))
        if re.match(r'\s*\[?\s*\{\s*"', text):
            from textlapse.text.schema import json_steps

            return _checked(json_steps(text))
        return parse_steps(text)
    except RecursionError:
        raise InputError(
            f"{str(path)!r} is nested too deeply to read. Copy its steps to a text file."
        ) from None


def parse_steps(text: str) -> tuple[str, ...]:
    """The steps of a typed or pasted text: a phrase, a list, prose or Markdown."""
    from textlapse.text.markup import LINK

    if not text.strip():
        raise InputError("The text is empty. Give a phrase or a list of steps.")
    if re.fullmatch(LINK, text.strip()):
        raise InputError(
            "The text is a web address, and nothing is fetched. Save the page and give the file."
        )
    return _checked(_text_steps(text, is_markdown=True))


def _archived_page(data: bytes) -> bytes:
    """The page inside what a browser saves as a "single file" (MHTML)."""
    import email

    pages = (part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    page = next((part.get_payload(decode=True) for part in pages), None)
    return page if isinstance(page, bytes) else b""


def _page_steps(markup: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    from textlapse.text.schema import declared_steps
    from textlapse.text.webpage import main_text

    page = LexborHTMLParser(markup)
    return declared_steps(page) or _text_steps(main_text(page), is_markdown=False)


def _text_steps(text: str, *, is_markdown: bool) -> list[str]:
    from textlapse.text.layout import bare_lines, blocks_of
    from textlapse.text.markup import one_line, visible, without_markdown
    from textlapse.text.outline import steps_of

    # Word processors export Markdown with its pictures inside.
    text = re.sub(r"data:image/[\w+]+;base64,[\w+/=]+", "picture", text)
    if len(text) > _MAX_TEXT_CHARACTERS or len(re.findall(r"\w.*", text)) > 5 * limits.MAX_SENTENCES:
        raise InputError(_TOO_LONG)
    text, clean = visible(text), without_markdown if is_markdown else one_line
    return list(filter(has_words, map(clean, bare_lines(text)))) or steps_of(blocks_of(text, clean))


def _checked(steps: list[str]) -> tuple[str, ...]:
    from textlapse.text.english import require_english

    if not any(map(has_words, steps)):
        raise InputError("The text has no steps or words to look for. Give a phrase or a list of steps.")
    if (
        sum(map(len, steps)) > _MAX_TEXT_CHARACTERS
        or sum(len(sentences(s)) for s in steps) > limits.MAX_SENTENCES
    ):
        raise InputError(_TOO_LONG)
    require_english(tuple(steps))
    return tuple(steps)
