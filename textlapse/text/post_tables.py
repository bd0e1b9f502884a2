"""The posts in a CSV file, without reposts and direct messages."""

import html
import re
from collections.abc import Iterator

from textlapse.text.cells import NO
from textlapse.text.feeds import Dated, without_html
from textlapse.text.tables import Table, plain_name

# Names of columns, best first.
_TEXT = (
    *("fulltext", "tweettext", "posttext", "text", "content", "rawcontent", "tweet", "body", "message"),
    *("caption", "post", "posts", "tweets", "status", "comment", "sharecommentary"),
)
_DATE = ("createdat", "date", "datetime", "timestamp", "published", "created", "posted", "postedat", "time")
_REPOST = ("isretweet", "isrepost", "isreblog", "retweetedstatusid", "retweet", "repost", "reblog")
_RECIPIENT = ("recipient", "recipientid", "recipientscreenname", "recipientprofileurls", "conversationtitle")
_KIND = ("type", "kind", "visibility")
_OTHERS_KINDS = ("retweet", "repost", "reblog", "boost", "direct", "dm", "directmessage")
_UNSET = NO | {"", "na", "nan", "none", "null"}


def post_table(text: str, *, is_csv: bool) -> Table | None:
    """None for a text that is only lines."""
    table = Table.find(text, _TEXT + _DATE + _RECIPIENT)
    return table if is_csv or table.is_named(_TEXT) else None


def table_posts(table: Table) -> Iterator[Dated]:
    rows = list(table.texts(_TEXT))
    if table.header and table.column(_TEXT) is None and not any(" " in post for post, _ in rows):
        return  # Even the wordiest column holds no sentence.
    names = list(map(plain_name, table.header))
    date, title = table.column(_DATE), table.column(("title",))
    flags = [at for at, name in enumerate(names) if name in _RECIPIENT]
    for at, name in enumerate(names):
        # A column named "retweet" may hold how often each post was shared.
        is_count = name.isalpha() and name.startswith("re") and not name.endswith("id")
        if name in _REPOST and not (is_count and any(re.fullmatch(r"[2-9]|\d{2,7}", r[at]) for _, r in rows)):
            flags.append(at)
    kinds = [at for at, name in enumerate(names) if name in _KIND]
    for post, cells in rows:
        is_own = all(plain_name(cells[at]) in _UNSET for at in flags)
        if is_own and not any(plain_name(cells[at]) in _OTHERS_KINDS for at in kinds):
            # On Reddit, a post of a picture is only its title.
            words = post or ("" if title is None else cells[title])
            # "a<b but c>d" holds no tag.
            plain = without_html if re.search(r"</[a-z]\w*>|<(?:br|img|p)\b", words) else html.unescape
            yield "" if date is None else cells[date], plain(words)
