import hashlib
import io
import json
import random
import tarfile
import zipfile
from datetime import datetime, timedelta

import libipld
import pytest

from textlapse.errors import InputError
from textlapse.text.posts import own_words, read_posts
from textlapse.text.posts.dates import latest_first

OLD, NEW = "I love my dog, Zoë & co.", "Great ride on the bike"
SECRET = "my secret password"
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"


def tweets_js(*posts, name="tweets", wrapped=True):
    tweets = [{"full_text": text, "created_at": f"Wed Oct 10 20:19:24 +0000 {year}"} for year, text in posts]
    return f"window.YTD.{name}.part0 = " + json.dumps(
        [{"tweet": t} if wrapped else t for t in tweets], indent=2
    )


X_ARCHIVE = {
    "data/tweets.js": tweets_js(
        (2018, "@ann I love my dog, Zoë &amp; co. https://t.co/x"), (2021, "RT @bo: cats")
    ),
    "data/tweets-part1.js": tweets_js((2020, NEW), wrapped=False),
    "data/deleted-tweets.js": tweets_js((2022, SECRET), name="deleted_tweets"),
    "data/direct-messages.js": tweets_js((2022, SECRET), name="direct_messages"),
}


def toot(content, year, to):
    note = {"content": content, "published": f"{year}-01-01T00:00:00Z", "to": to, "cc": [], "summary": None}
    return {"type": "Create", "to": to, "object": note}


MENTION = '<span class="h-card"><a href="https://m.example/@ann">@<span>ann</span></a></span>'
LINK = '<a href="https://e.example/x"><span class="invisible">https://</span><span>e.example/x</span></a>'
OUTBOX = json.dumps(
    {
        "orderedItems": [
            toot(f"<p>{MENTION} I love my dog, Zoë &amp; co.</p><p>{LINK}</p>", 2018, [PUBLIC]),
            {"type": "Announce", "to": [PUBLIC], "object": "https://m.example/1"},
            toot(f"<p>{SECRET}</p>", 2019, ["https://m.example/users/ann"]),
            toot(f"<p>{SECRET}</p>", 2019, []),
            toot(f"<p>{NEW}</p>", 2020, ["https://m.example/users/me/followers"]),
        ]
    }
)


def skeet(text, year, reason=None):
    item = {"post": {"uri": text, "record": {"text": text, "createdAt": f"{year}-01-01T00:00:00.000Z"}}}
    return item | ({"reason": {"$type": f"app.bsky.feed.defs#{reason}"}} if reason else {})


PAGES = [
    {"feed": [skeet(OLD, 2018, "reasonPin"), skeet("cats", 2021, "reasonRepost")], "cursor": "x"},
    {"feed": [skeet(f"{NEW} @ann.bsky.social strava.com/act...", 2020), skeet(OLD, 2018)]},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tweets.js", tweets_js((2018, OLD), (2020, NEW)) + ";\n"),
        ("outbox.json", OUTBOX),
        ("feed.json", json.dumps({"feed": PAGES[0]["feed"] + PAGES[1]["feed"]})),
        ("feed.json", json.dumps(PAGES)),
        ("feed.jsonl", "\n".join(map(json.dumps, PAGES))),
        ("feed.json", "\n".join(json.dumps(page, indent=2) for page in PAGES)),
        ("posts.csv", f'date,text\n2018-01-02,"{OLD}"\n2020-01-02,{NEW}\n'),
        (
            "posts.csv",
            f"sep=;\nMy posts;;\n;;\n Date ;Tweet Text;Likes\n13.01.2018;{OLD};1\n\n02.01.2020;{NEW};2\n",
        ),
        ("posts.txt", f"text\tcreated_at\n{OLD}\t1/13/20 9:00 AM\n{NEW}\t1/13/20 1:00 PM\n"),
        ("posts.csv", f'text,is_retweet,visibility\n{NEW},FALSE,\ncats,TRUE,\n{SECRET},,direct\n"{OLD}"\n'),
        ("posts.csv", f'17,{NEW},ann\n18,"{OLD}",ann\n'),
        ("posts.csv", f"text;is_retweet\n{NEW};FALSCH\ncats;WAHR\n{OLD};FALSCH\n"),
        ("posts.csv", f'text,retweet\n{NEW},12\n"{OLD}",0\n'),
        ("posts.csv", f'id,content\n1,<p>{NEW}</p>\n2,"{OLD.replace("&", "&amp;")}"\n'),
        ("posts.csv", f'title,url,body\n{NEW},https://r.example,\nDog,,"{OLD}"\n'),
        ("posts.json", json.dumps([NEW, OLD])),
        ("posts.csv", f"id,text\n1,{NEW}\n2,{OLD}\n"),
        ("posts.csv", f"text\n{NEW}\n{OLD}\n"),
        ("posts.csv", f"{NEW}\n{OLD}\n"),
        ("posts.txt", f"{NEW}\n\nRT @bo: cats\nhttps://t.co/x\n{OLD}"),
    ],
    ids=lambda value: value[:12],
)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_every_form_gives_the_same_posts(tmp_path, name, text, encoding, line_end):
    (tmp_path / name).write_text(text, encoding, newline=line_end)
    assert read_posts(tmp_path / name) == [NEW, OLD]


def test_a_post_with_a_columns_name_in_it_is_no_header(tmp_path):
    posts = ["Like, comment, and share", OLD, NEW]
    (tmp_path / "posts.txt").write_text("\n".join(posts), "utf-8")
    assert read_posts(tmp_path / "posts.txt") == posts


@pytest.mark.parametrize(
    ("name", "header", "posts"),
    [
        ("posts.txt", "", ['["great day"] with my dog', NEW]),
        ("posts.csv", "", [OLD, "Pizza is good, and so is pasta with cheese"]),
        ("posts.csv", "text\n", ["I love dogs <3 and a<b but c>d", NEW]),
    ],
)
def test_a_post_that_looks_like_json_cells_or_a_tag_is_read_whole(tmp_path, name, header, posts):
    (tmp_path / name).write_text(header + "\n".join(posts), "utf-8")
    assert read_posts(tmp_path / name) == posts


def test_an_x_archive_is_read_without_opening_its_direct_messages(tmp_path):
    path = tmp_path / "twitter.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in X_ARCHIVE.items():
            archive.writestr(name, text)
    # Reading a spoiled member would fail its checksum.
    path.write_bytes(path.read_bytes().replace(SECRET.encode(), SECRET.upper().encode()))
    assert read_posts(path) == [NEW, OLD]


def test_an_unpacked_x_archive(tmp_path):
    (tmp_path / "data").mkdir()
    for name, text in X_ARCHIVE.items():
        (tmp_path / name).write_text(text)
    assert read_posts(tmp_path) == read_posts(tmp_path / "data/tweets.js") == [NEW, OLD]
    with pytest.raises(InputError, match="never read"):
        read_posts(tmp_path / "data/direct-messages.js")


def test_mastodon_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("outbox.json", OUTBOX)
    with tarfile.open(tmp_path / "old.tar.gz", "w:gz") as archive:
        entry = tarfile.TarInfo("outbox.json")
        entry.size = len(OUTBOX)
        archive.addfile(entry, io.BytesIO(OUTBOX.encode()))
    assert read_posts(tmp_path / "new.zip") == read_posts(tmp_path / "old.tar.gz") == [NEW, OLD]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tweets.js", tweets_js((2018, SECRET))[:-30], "cut short"),
        ("renamed.js", X_ARCHIVE["data/direct-messages.js"], "another part"),
        ("posts.json", json.dumps({"other": SECRET}), "another form"),
        ("posts.csv", f"recipient_id,text\n7,{SECRET}\n", "no posts"),
        ("posts.txt", f"RT @bo: {SECRET}", "no posts"),
        ("messages.csv", f"CONVERSATION TITLE,RECIPIENT PROFILE URLS,CONTENT\n,u,{SECRET}\n", "no posts"),
        ("posts.csv", "date,likes,is_retweet\n2020-01-02,3,false\n", "no posts"),
        ("Your archive.html", f"<!DOCTYPE html>\n<p>{SECRET}</p>", "a web page"),
        ("posts.txt", "", "no posts"),
        ("posts.zip", f"PK\x03\x04{SECRET}", "damaged"),
        ("repo.car", "".join(map(chr, random.Random(0).randbytes(500))) + SECRET, "binary"),
    ],
    ids=lambda value: value[:12] if value.isprintable() else "",
)
def test_messages_name_the_cause_and_quote_no_post(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, "latin-1")
    with pytest.raises(InputError, match=cause) as raised:
        read_posts(tmp_path / name)
    assert "secret" not in str(raised.value).replace(str(tmp_path), "")


def test_a_missing_file_and_an_archive_of_something_else(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_posts(tmp_path / "tweets.js")
    with zipfile.ZipFile(tmp_path / "posts.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="as CSV"):
        read_posts(tmp_path / "posts.xlsx")


def test_only_links_and_addresses_are_taken_out():
    post = ".@ann dogs.cats @ home me@example.com @bo@m.example www.example.com/a\n#bikes"
    assert own_words(post) == "dogs.cats @ home\n#bikes"


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S +0000", "%a %b %d %H:%M:%S +0000 %Y", "%d/%m/%Y %H:%M"),
        *("%m/%d/%y %I:%M %p", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"),
        *("%B %d, %Y at %I:%M%p", "%d.%m.%Y um %H:%M Uhr", "%d.%m.%Y %H.%M"),
    ],
)
def test_dates_in_any_usual_form_give_the_same_order(form):
    days = random.Random(0).sample(range(3000), 60)
    dates = [(datetime(2012, 1, 1) + timedelta(days=day, minutes=day % 1440)).strftime(form) for day in days]
    assert [days[index] for index in latest_first(dates)] == sorted(days, reverse=True)


def test_dates_that_could_be_read_two_ways_keep_their_order():
    assert latest_first(["01/02/2024", "02/01/2024", "03/03/2024"]) == [0, 1, 2]


def test_long_posts_on_x_are_read_whole_and_once(tmp_path):
    whole = "A day in the hills & woods. " * 12 + "I love the waterfall."
    cut = f"@ann {whole[:270].replace('&', '&amp;')}… https://t.co/x"
    notes = [{"noteTweet": {"core": {"text": text}}} for text in (SECRET * 20, whole)]
    files = {
        "tweets.js": tweets_js((2018, cut), (2020, "A day")),
        "note-tweet.js": f"window.YTD.note_tweet.part0 = {json.dumps(notes)}",
    }
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"data/{name}", text)
            (tmp_path / name).write_text(text)
    for given in ("x.zip", "tweets.js", "note-tweet.js", "."):
        assert read_posts(tmp_path / given) == ["A day", whole]


def test_blueskys_own_export(tmp_path):
    def cid(block):
        return b"\x01\x71\x12\x20" + hashlib.sha256(block).digest()

    def section(data):
        return bytes([len(data)] if len(data) < 128 else [len(data) % 128 + 128, len(data) // 128]) + data

    records = [
        {"$type": "app.bsky.feed.post", "text": OLD, "createdAt": "2018-01-01T00:00:00.000Z"},
        {"$type": "app.bsky.feed.repost", "createdAt": "2021-01-01T00:00:00.000Z"},
        {"$type": "app.bsky.actor.profile", "description": "cats"},
        {"$type": "app.bsky.feed.post", "text": NEW, "createdAt": "2020-01-01T00:00:00.000Z"},
    ]
    blocks = list(map(libipld.encode_dag_cbor, records))
    header = b"\xa2eroots\x81\xd8\x2a\x58\x25\x00" + cid(blocks[0]) + b"gversion\x01"
    car = section(header) + b"".join(section(cid(block) + block) for block in blocks)
    (tmp_path / "repo.car").write_bytes(car)
    assert read_posts(tmp_path / "repo.car") == [NEW, OLD]
    (tmp_path / "repo.car").write_bytes(car[:-9])
    with pytest.raises(InputError, match="cut short"):
        read_posts(tmp_path / "repo.car")
