"""Stripping inline markup and invisible characters."""

import html
import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from textlapse.core.terminal import TERMINAL_ESCAPE

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LINK = r"(?:https?://|www\.)\S+"
# Controls, soft hyphens, zero-width spaces, direction marks, surrogates, and symbol fonts' private bullets.
# The zero-width joiner stays, since emoji are built with it.
_INVISIBLE = (
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ue000-\uf8ff\ufeff\ufffc-\uffff]"
)
# Other spaces, ligatures, and the wide letters and digits of East Asian keyboards.
_LOOK_ALIKES = r"[\xa0\u2000-\u200a\u202f\u205f\u3000\ufb00-\ufb06\uff01-\uff5e]"
_TAG = re.compile(
    r"(?i)</?(?:a|abbr|b|br|center|code|details|div|em|font|i|img|kbd|li|mark|ol|p|small|span|strong|su[bp]"
    r"|summary|u|ul)(?:\s[^<>]*=[^<>]*)?\s?/?>"
)


def is_page(text: str) -> bool:
    """Whether a text starts as a web page does."""
    return bool(re.match(r"(?is)\s*(?:<(?:!--|\?xml)[^>]*>\s*)*<(?:!doctype )?html", text))


def visible(text: str) -> str:
    """The text without terminal escapes and characters that do not show. Lines are kept."""
    text = re.sub(TERMINAL_ESCAPE, "", text)
    # Word writes its bullets as these two private characters.
    text = re.sub("[\uf0b7\uf0a7]", "•", text)
    text = re.sub(_LOOK_ALIKES, lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", text))


def folded_name(name: str) -> str:
    """A file's name for comparing. macOS stores an accent apart from its letter, and people ignore case."""
    return unicodedata.normalize("NFC", name).casefold()


def one_line(text: str) -> str:
    """The text with single spaces and no web addresses."""
    return " ".join(re.sub(rf"\s?\({LINK}\)|{LINK}", "", text).split())


def without_markdown(text: str) -> str:
    """The words of a line of Markdown: no emphasis, link targets, pictures, footnote marks or tags."""
    if re.search(r"[*_`\[<\\~]|&#?\w+;", text):
        from textlapse.text.webpage import html_to_text

        text = re.sub(r"\[\^\w+\]|!\[\[[^][]*\]\]|!\[[^][]*\]\[[^][]*\]", "", text)
        text = re.sub(r"\[\[(?:[^][|]*\|)?([^][|]*)\]\]|\[([^][]+)\]\[[^][]*\]", r"\1\2", text)
        # "2*4 and 2*6" are sizes of timber, not emphasis.
        text = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text)
        text = visible(html_to_text(_parser().renderInline(text)))
    return one_line(text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("strikethrough")
    # Only real tags count as such: "<your name>" is a person's words.
    parser.add_render_rule("html_inline", lambda _, tokens, at, *__: _tag_or_words(tokens[at].content))
    return parser


def _tag_or_words(tag: str) -> str:
    return tag if _TAG.fullmatch(tag) else html.escape(tag)
