"""Reading a person's own posts. Their words never go into a message or a log."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

import msgspec

from textlapse.errors import InputError
from textlapse.storage.text_files import WESTERN, decode
from textlapse.text.markup import LINK, is_page, visible
from textlapse.text.posts import feeds, privacy
from textlapse.text.posts.archives import post_files
from textlapse.text.posts.dates import latest_first
from textlapse.text.posts.feeds import Post
from textlapse.text.posts.tables import post_table, table_posts
from textlapse.text.splitting import has_words

_REPOST = re.compile(r"\W*RT:? @")
# Bluesky shows links without their scheme. A full stop with no space after it ("dogs.cats") is no link.
_BARE_LINK = r"[\w-]+(?:\.[\w-]+)*\.(?:[a-z]{2,6}/\S*|(?:com|org|net|io|social|app)\b)"
_LINK_OR_MENTION = re.compile(rf"{LINK}|(?<![\w.+-])(?:[\w.+-]*@\w+(?:[.@-]\w+)*|{_BARE_LINK})")
# A content-addressable archive starts with the length of its header, then a CBOR map with these two keys.
_CAR = re.compile(rb"(?s).{1,2}\xa2(?:eroots|gversion)")
# X cuts a long post near 280 characters, some of which may be links and mentions.
_CUT_ABOVE_CHARACTERS = 200
_FORMS = (
    "Give an X archive or its tweets.js, a Mastodon outbox.json, Bluesky's repo.car, "
    "a CSV with a text column, or one post a line."
)


def read_posts(path: Path) -> list[str]:
    """The posts in an export, without reposts, links and mentions; latest first where they have dates.

    Private messages among posts are passed over. A file of nothing else raises `InputError`.
    """
    try:
        found = _read(path)
    except privacy.PrivateMessagesError as sign:
        raise InputError(
            f"{str(path)!r} has no posts: going by {sign}, it holds private messages, which are never read. "
            f"{_FORMS}"
        ) from None
    except (ValueError, msgspec.DecodeError, csv.Error, RecursionError):
        # The parser's own message may quote a post.
        raise InputError(f"{str(path)!r} is cut short, damaged or of another form. {_FORMS}") from None
    texts = (found[index].text for index in latest_first([post.date for post in found]))
    posts = [own for text in texts if not _REPOST.match(text) and has_words(own := own_words(text))]
    if not posts:
        raise InputError(f"{str(path)!r} has no posts of your own, or is of another form. {_FORMS}")
    return posts


def own_words(post: str) -> str:
    """A post without its links, mentions and addresses. Line ends stay, since they end sentences."""
    lines = (" ".join(line.split()) for line in _LINK_OR_MENTION.sub("", visible(post)).splitlines())
    return "\n".join(filter(None, lines))


def _read(path: Path) -> list[Post]:
    privacy.refuse_by_name(path.name)
    posts: list[Post] = []
    long_texts: list[str] = []
    for data in post_files(path):
        if _CAR.match(data):
            posts += feeds.bluesky_repository_posts(data)
        elif re.match(r"\s*window\.YTD\.note_tweet\.", text := decode(data, path, WESTERN)):
            long_texts += feeds.x_long_texts(text)
        else:
            posts += _posts(text, path)
    return _completed(posts, long_texts) if long_texts else posts


def _completed(posts: list[Post], long_texts: list[str]) -> list[Post]:
    """The posts, with each that X cut short replaced by the long text that starts with the same letters.

    No identifier links the two. A long text with no post was deleted or sent to a Circle, and is left out.
    """

    def letters(text: str) -> str:
        return "".join(filter(str.isalpha, own_words(text)))

    index = sorted((letters(text), text) for text in long_texts)

    def completed(post: Post) -> Post:
        is_cut = "…" in post.text or len(post.text) > _CUT_ABOVE_CHARACTERS
        if is_cut and not _REPOST.match(post.text) and (start := letters(post.text)):
            at = bisect_left(index, (start, ""))
            if at < len(index) and index[at][0].startswith(start):
                return Post(post.date, index[at][1])
        return post

    return list(map(completed, posts))


def _posts(text: str, path: Path) -> Iterable[Post]:
    if script := re.match(r"\s*window\.YTD\.(\w+)", text):
        if script[1] not in ("tweet", "tweets"):
            raise InputError(
                f"{str(path)!r} is another part of an X archive. Give tweets.js or the whole zip."
            )
        return feeds.x_posts(text)
    if path.suffix.lower() in (".js", ".json") or _is_json(text):
        if '"orderedItems"' in text:
            return feeds.mastodon_posts(text)
        is_feed = re.search(r'"feed"\s*:\s*\[', text)
        return feeds.bluesky_feed_posts(text) if is_feed else feeds.listed_posts(text)
    if is_page(text) or re.match(r"\s*<(?:[?!]|[a-zA-Z][\w:-]*(?: [\w:-]+=[^>]*)?>\s*<)", text):
        raise InputError(
            f"{str(path)!r} is a web page or XML, in which posts cannot be told from the rest. {_FORMS}"
        )
    if table := post_table(text, is_csv=path.suffix.lower() in (".csv", ".tsv")):
        return table_posts(table)
    privacy.refuse_conversation(text)
    return (Post("", line) for line in text.splitlines())


def _is_json(text: str) -> bool:
    # A damaged export is to be refused: read as lines, it would give its direct messages too.
    if re.match(r'\s*\[?\s*\{\s*"', text):
        return True
    try:
        msgspec.json.decode(text, type=list[str])
    except msgspec.DecodeError:
        return False
    return True
