"""The posts that X, Mastodon and Bluesky export, as (date, text), without reposts and direct messages."""

import html
import re
from collections.abc import Iterator
from typing import Any

import msgspec

Dated = tuple[str, str]
_AUDIENCES = ("#Public", "as:Public", "Public", "/followers")


class _Tweet(msgspec.Struct):
    full_text: str | None = None
    text: str | None = None
    created_at: str | None = None
    retweeted_status: msgspec.Raw = msgspec.Raw()
    tweet: "_Tweet | None" = None


def tweets(script: str) -> Iterator[Dated]:
    """From `tweets.js`. Only the few fields needed are built, which keeps a large archive quick."""
    data = script.encode()
    array = memoryview(data)[data.find(b"[") : data.rfind(b"]") + 1]
    for entry in msgspec.json.decode(array, type=list[_Tweet | str]):
        tweet = _Tweet(entry) if isinstance(entry, str) else entry.tweet or entry
        if bytes(tweet.retweeted_status) in (b"", b"null"):
            yield tweet.created_at or "", html.unescape(tweet.full_text or tweet.text or "")


class _Note(msgspec.Struct):
    content: str | None = None
    published: str | None = None
    to: list[str] | str | None = None
    cc: list[str] | str | None = None


class _Activity(_Note):
    type: str = ""
    object: _Note | str | None = None


class _Outbox(msgspec.Struct, rename="camel"):
    ordered_items: list[_Activity]


def toots(outbox: str) -> Iterator[Dated]:
    """From Mastodon's `outbox.json`, which holds direct messages among the posts."""
    for activity in msgspec.json.decode(outbox, type=_Outbox).ordered_items:
        note = activity.object
        if activity.type == "Create" and isinstance(note, _Note) and not _is_direct(activity, note):
            yield note.published or activity.published or "", without_html(note.content or "")


def without_html(post: str) -> str:
    lines = re.sub(r"<br\b[^<>]*>|</p>", "\n", post)
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", "", lines))


def _is_direct(*parts: _Note) -> bool:
    fields = [field for part in parts for field in (part.to, part.cc) if field is not None]
    audience = [name for field in fields for name in ([field] if isinstance(field, str) else field)]
    return bool(fields) and not any(name.endswith(_AUDIENCES) for name in audience)


class _Record(msgspec.Struct, rename="camel"):
    text: str | None = None
    created_at: str | None = None


class _Post(msgspec.Struct):
    record: _Record
    uri: str | None = None


class _FeedItem(msgspec.Struct):
    post: _Post
    reason: dict[str, Any] | None = None


class _Page(msgspec.Struct):
    feed: list[_FeedItem]


def skeets(feed: str) -> Iterator[Dated]:
    """From Bluesky's `getAuthorFeed`: one page, a list of pages, or pages one after another."""
    seen = set()
    for page in msgspec.json.Decoder(_Page | list[_Page]).decode_lines(feed):
        for item in (item for one in (page if isinstance(page, list) else [page]) for item in one.feed):
            is_repost = str((item.reason or {}).get("$type")).endswith("reasonRepost")
            # A pinned post comes twice.
            if not is_repost and item.post.uri not in seen:
                yield item.post.record.created_at or "", item.post.record.text or ""
                seen.add(item.post.uri or "")
