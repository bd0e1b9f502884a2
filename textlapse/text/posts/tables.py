"""The posts in a CSV file, without reposts and private messages."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

from textlapse.text.cells import NO
from textlapse.text.posts import privacy
from textlapse.text.posts.feeds import Post
from textlapse.text.tables import Table, plain_name
from textlapse.text.webpage import html_to_text

# Names of columns, best first.
_TEXT = (
    *("fulltext", "tweettext", "posttext", "text", "content", "rawcontent", "tweet", "body", "message"),
    *("caption", "post", "posts", "tweets", "status", "comment", "sharecommentary"),
)
_DATE = ("createdat", "date", "datetime", "timestamp", "published", "created", "posted", "postedat", "time")
_REPOST = ("isretweet", "isrepost", "isreblog", "retweetedstatusid", "retweet", "repost", "reblog")
_KIND = ("type", "kind", "visibility")
_REPOST_KINDS = ("retweet", "repost", "reblog", "boost")
_UNSET = NO | {"", "na", "nan", "none", "null"}


def post_table(text: str, *, is_csv: bool) -> Table | None:
    """The table in a text, or None for a text that is only lines."""
    table = Table.find(text, _TEXT + _DATE + ("to", "from", "sender", "recipient"))
    if not table.header and not table.is_prose():
        line, row = next(table.rows(), (0, []))
        if len(row) > 1 and privacy.names_a_party(row) and all(len(cell.split()) <= 3 for cell in row):
            table = replace(table, header=row, header_line=line)
    has_parties = len(table.header) > 1 and privacy.names_a_party(table.header)
    return table if is_csv or has_parties or table.is_named(_TEXT) else None


def table_posts(table: Table) -> Iterator[Post]:
    """The rows that are the person's own posts."""
    rows = list(table.texts(_TEXT))
    if len(table.header) < 2:
        privacy.refuse_conversation(table.text)
    if table.header:
        records = [dict(zip(table.header, cells, strict=False)) for _, cells in rows]
    else:
        records = [{str(at): cell for at, cell in enumerate(cells) if len(cells) > 1} for _, cells in rows]
    rows = list(compress(rows, privacy.are_published(records)))
    if table.header and table.column(_TEXT) is None and not any(" " in post for post, _ in rows):
        return  # Even the wordiest column holds no sentence.
    names = list(map(plain_name, table.header))
    date, title = table.column(_DATE), table.column(("title",))
    flags = []
    for at, name in enumerate(names):
        # A column named "retweet" may hold how often each post was shared.
        is_count = name.isalpha() and name.startswith("re") and not name.endswith("id")
        if name in _REPOST and not (is_count and any(re.fullmatch(r"[2-9]|\d{2,7}", r[at]) for _, r in rows)):
            flags.append(at)
    kinds = [at for at, name in enumerate(names) if name in _KIND]
    for post, cells in rows:
        is_own = all(plain_name(cells[at]) in _UNSET for at in flags)
        if is_own and not any(plain_name(cells[at]) in _REPOST_KINDS for at in kinds):
            # On Reddit, a post of a picture is only its title.
            words = post or ("" if title is None else cells[title])
            # "a<b but c>d" holds no tag.
            has_tags = re.search(r"</[a-z]\w*>|<(?:br|img|p)\b", words)
            plain = html_to_text(words.replace("\n", "<br>")) if has_tags else html.unescape(words)
            yield Post("" if date is None else cells[date], plain)
