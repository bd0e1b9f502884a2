"""The posts that X, Mastodon and Bluesky export, without reposts and direct messages."""

import html
import re
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import msgspec

from textlapse.text.posts import privacy
from textlapse.text.webpage import html_to_text

_PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


class Post(NamedTuple):
    """A post as exported, with its links and mentions."""

    date: str
    """As the export wrote it, or empty."""
    text: str


class _Tweet(msgspec.Struct):
    full_text: str | None = None
    text: str | None = None
    created_at: str | None = None
    retweeted_status: msgspec.Raw = msgspec.Raw()
    tweet: "_Tweet | None" = None


def x_posts(script: str) -> Iterator[Post]:
    """From X's `tweets.js`. Only the few fields needed are built, which keeps a large archive quick."""
    for entry in msgspec.json.decode(_array(script), type=list[_Tweet | str]):
        tweet = _Tweet(entry) if isinstance(entry, str) else entry.tweet or entry
        if bytes(tweet.retweeted_status) in (b"", b"null"):
            yield Post(tweet.created_at or "", html.unescape(tweet.full_text or tweet.text or ""))


class _LongText(msgspec.Struct):
    text: str = ""


class _NoteTweet(msgspec.Struct, rename="camel"):
    core: _LongText | None = None
    note_tweet: "_NoteTweet | None" = None


def x_long_texts(script: str) -> list[str]:
    """From X's `note-tweet.js`: the whole text of each post that `tweets.js` cuts short."""
    notes = msgspec.json.decode(_array(script), type=list[_NoteTweet])
    return [html.unescape(core.text) for note in notes if (core := (note.note_tweet or note).core)]


def listed_posts(text: str) -> Iterator[Post]:
    """From JSON of unknown origin: a list of texts, or of objects shaped like X's."""
    if privacy.names_a_party(re.findall(r'"([^"]+)"\s*:', text[: text.find("[")])):
        raise privacy.PrivateMessagesError("the fields around its list")
    entries = msgspec.json.decode(_array(text), type=list[dict[str, Any] | str])
    privacy.refuse_conversation("\n".join(entry for entry in entries if isinstance(entry, str)))
    records = [{"text": entry} if isinstance(entry, str) else entry for entry in entries]
    unwrapped = [inner if isinstance(inner := record.get("tweet"), dict) else record for record in records]
    return x_posts(msgspec.json.encode([*compress(unwrapped, privacy.are_published(unwrapped))]).decode())


def _array(script: str) -> memoryview:
    data = script.encode()
    return memoryview(data)[data.find(b"[") : data.rfind(b"]") + 1]


class _Note(msgspec.Struct):
    content: str | None = None
    published: str | None = None
    to: list[str] | str | None = None
    cc: list[str] | str | None = None
    bto: list[str] | str | None = None
    bcc: list[str] | str | None = None


class _Activity(_Note):
    type: str = ""
    object: _Note | str | None = None


class _Outbox(msgspec.Struct, rename="camel"):
    ordered_items: list[_Activity]


def mastodon_posts(outbox: str) -> Iterator[Post]:
    """From Mastodon's `outbox.json`, which holds direct messages among the posts."""
    for activity in msgspec.json.decode(outbox, type=_Outbox).ordered_items:
        note = activity.object
        if (
            activity.type == "Create"
            and isinstance(note, _Note)
            and not any(map(_is_direct, (activity, note)))
        ):
            yield Post(note.published or activity.published or "", html_to_text(note.content or ""))


def _is_direct(note: _Note) -> bool:
    fields = [field for field in (note.to, note.cc, note.bto, note.bcc) if field is not None]
    audience = [name for field in fields for name in ([field] if isinstance(field, str) else field)]
    return bool(fields) and not any(map(_is_public_or_followers, audience))


def _is_public_or_followers(address: str) -> bool:
    # ".../users/followers" is a person of that name, and ".../users/ann/followers" is Ann's audience.
    is_person = re.fullmatch(
        r"\w+://[^/]+(?:/(?:ap/)?(?:users?|u|profile|accounts?|channel))?/[^/]+", address
    )
    return address in _PUBLIC or (address.endswith("/followers") and not is_person)


class _Record(msgspec.Struct, rename="camel"):
    text: str | None = None
    created_at: str | None = None


class _PostView(msgspec.Struct):
    record: _Record
    uri: str | None = None


class _FeedItem(msgspec.Struct):
    post: _PostView
    reason: dict[str, Any] | None = None


class _Page(msgspec.Struct):
    feed: list[_FeedItem]


def bluesky_feed_posts(feed: str) -> Iterator[Post]:
    """From Bluesky's `getAuthorFeed`: one page, a list of pages, or pages one after another."""
    seen = set()
    for page in msgspec.json.Decoder(_Page | list[_Page]).decode_lines(feed):
        for item in (item for one in (page if isinstance(page, list) else [page]) for item in one.feed):
            is_repost = str((item.reason or {}).get("$type")).endswith("reasonRepost")
            # A pinned post comes twice.
            if not is_repost and item.post.uri not in seen:
                yield Post(item.post.record.created_at or "", item.post.record.text or "")
                seen.add(item.post.uri or "")


def bluesky_repository_posts(car: bytes) -> Iterator[Post]:
    """From Bluesky's own export, `repo.car`. It holds only public records, and a repost has no text."""
    import libipld

    for block in libipld.decode_car(car)[1].values():
        if isinstance(block, dict) and block.get("$type") == "app.bsky.feed.post":
            record = msgspec.convert(block, _Record)
            yield Post(record.created_at or "", record.text or "")
