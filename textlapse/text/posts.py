"""Reading a person's own posts. Their words never go into a message or a log."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from textlapse.errors import InputError
from textlapse.text import feeds
from textlapse.text.archives import post_files
from textlapse.text.dates import latest_first
from textlapse.text.decoding import WESTERN, decode
from textlapse.text.markup import LINK, is_page, visible
from textlapse.text.post_tables import post_table, table_posts
from textlapse.text.splitting import has_words

_REPOST = re.compile(r"\W*RT:? @")
# Bluesky shows links without their scheme. A full stop with no space after it ("dogs.cats") is no link.
_BARE_LINK = r"[\w-]+(?:\.[\w-]+)*\.(?:[a-z]{2,6}/\S*|(?:com|org|net|io|social|app)\b)"
_NOT_OWN = re.compile(rf"{LINK}|(?<![\w.+-])(?:[\w.+-]*@\w+(?:[.@-]\w+)*|{_BARE_LINK})")
_FORMS = (
    "Give an X archive or its tweets.js, a Mastodon outbox.json, a Bluesky feed, "
    "a CSV with a text column, or one post a line."
)


def read_posts(path: Path) -> list[str]:
    """The posts in an export, without reposts, links and mentions; latest first where they have dates."""
    try:
        dated = [post for data in post_files(path) for post in _posts(decode(data, path, WESTERN), path)]
    except (msgspec.DecodeError, csv.Error, RecursionError):
        # The parser's own message may quote a post.
        raise InputError(f"{str(path)!r} is cut short, damaged or of another form. {_FORMS}") from None
    texts = (dated[index][1] for index in latest_first([date for date, _ in dated]))
    posts = [own for text in texts if not _REPOST.match(text) and has_words(own := own_words(text))]
    if not posts:
        raise InputError(f"{str(path)!r} has no posts of your own, or is of another form. {_FORMS}")
    return posts


def own_words(post: str) -> str:
    """A post without its links, mentions and addresses. Line ends stay, since they end sentences."""
    lines = (" ".join(line.split()) for line in _NOT_OWN.sub("", visible(post)).splitlines())
    return "\n".join(filter(None, lines))


def _posts(text: str, path: Path) -> Iterator[feeds.Dated]:
    start = text[:200].lstrip()
    if script := re.match(r"window\.YTD\.(\w+)", start):
        if script[1] not in ("tweet", "tweets"):
            raise InputError(
                f"{str(path)!r} is another part of an X archive. Give tweets.js or the whole zip."
            )
        return feeds.tweets(text)
    if path.suffix.lower() in (".js", ".json") or _is_json(text):
        if '"orderedItems"' in text:
            return feeds.toots(text)
        return feeds.skeets(text) if re.search(r'"feed"\s*:\s*\[', text) else feeds.tweets(text)
    if is_page(text):
        raise InputError(
            f"{str(path)!r} is a web page, in which posts cannot be told from the rest. {_FORMS}"
        )
    if table := post_table(text, is_csv=path.suffix.lower() in (".csv", ".tsv")):
        return table_posts(table)
    return (("", line) for line in text.splitlines())


def _is_json(text: str) -> bool:
    # A damaged export is to be refused: read as lines, it would give its direct messages too.
    if re.match(r'\s*\[?\s*\{\s*"', text):
        return True
    try:
        msgspec.json.decode(text, type=list[str])
    except msgspec.DecodeError:
        return False
    return True
