"""Nothing with a recipient is read as posts, whatever its file is called."""

import json

import pytest

from textlapse.errors import InputError
from textlapse.text.posts import read_posts

S, T = "my secret dog is lovely", "your secret bike is great"
A, B = "I love my dog", "Great ride on the bike"

MESSAGES = {
    "reddit.csv": f"id,permalink,thread_id,date,ip,from,to,subject,body\n1,u,,2020-01-02,,ann,bo,Hi,{S}\n",
    "reddit-2.csv": "message_id,created_at,updated_at,username,message,thread_parent_message_id,channel_url,"
    f"subreddit,channel_name,conversation_type\n1,2020-01-02,,ann,{S},,u,,,direct\n",
    "discord.csv": f"ID,Timestamp,Contents,Attachments\n1,2020-01-02 10:00,{S},\n",
    "discord-2.csv": f"AuthorID,Author,Date,Content\n1,ann,2020-01-02,{S}\n2,bo,2020-01-02,{T}\n",
    "android.csv": f"address;date;type;body\n555123;2020-01-02;1;{S}\n",
    "iphone.csv": f"Chat Session,Message Date,Service,Sender Name,Text\nAnn,2020-01-02,iMessage,,{S}\n",
    "outlook.csv": f"Subject,Body,From: (Name),To: (Name)\nHi,{S},Ann,Bo\n",
    "tabs.txt": f"Sender\tReceiver\tWords\nann\tbo\t{S}\n",
    "odd-names.csv": f"When,Contact,Words\n2020-01-02,Ann,{S}\n",
    "headless.csv": f"+44 7700 900123,2020-01-02,{S}\n+44 7700 900456,2020-01-02,{T}\n",
    "telegram.json": json.dumps({"name": "Ann", "messages": [{"id": 1, "from": "Ann", "text": S}]}),
    "telegram-all.json": json.dumps({"chats": {"list": [{"messages": [{"text": S}]}]}}),
    "slack.json": json.dumps([{"type": "message", "user": "U1", "text": S, "ts": "1.2"}]),
    "instagram.json": json.dumps({"participants": [{"name": "Ann"}], "messages": [{"content": S}]}),
    "x.json": json.dumps([{"senderId": "1", "recipientId": "2", "text": S}]),
    "x-api.json": json.dumps({"data": [{"id": "1", "event_type": "MessageCreate", "text": S}]}),
    "signal.json": json.dumps([{"conversationId": "1", "type": "outgoing", "text": S}]),
    "whatsapp.txt": f"1/2/20, 10:00\u202fPM - Calls are encrypted.\n1/2/20, 10:01\u202fPM - Ann Lee: {S}\n",
    "whatsapp-2.txt": f"\u200e[02.01.20, 22:00:01] Ann: {S}\nand\nmore\n[02.01.20, 22:00:09] +44 77 9: {T}\n",
    "whatsapp-3.txt": f"02.01.20, 22:00 - ❤️ Mum: {S}\n" + "and more\n" * 20,
    "kakao.txt": f"[Ann] [10:00 PM] {S}\n[Bo] [10:01 PM] {T}\n",
    "names.csv": f"date,name,message\n2020-01-02,Ann,{S}\n2020-01-02,Bo,{T}\n",
    "german.csv": f"Datum;Absender;Empfänger;Text\n2020-01-02;Ann;Bo;{S}\n",
    "nested.json": json.dumps([{"text": S, "target": {"recipient_id": "1"}}]),
    "draft.txt": f"To: ann@b.example\n\n{S}\n",
    "resaved.txt": f'"1/2/20"," 10:01 PM - Ann: {S}"\n"1/2/20"," 10:02 PM - Bo: {T}"\n',
    "whatsapp.csv": f"02/01/2020, 22:00 - Ann: {S}\n02/01/2020, 22:01 - Bo: {T}\n",
    "signal.md": f"[2020-01-02 10:00:00] Me: {S}\n\n[2020-01-02 10:01:00] Ann: {T}\n",
    "discord.txt": f"[1/2/2020 10:00 AM] ann#1234\n{S}\n\n[1/2/2020 10:01 AM] bo\n{T}\n",
    "discord-2.txt": f"ann \u2014 Today at 10:00 AM\n{S}\nbo \u2014 01/02/2020 10:01 AM\n{T}\n",
    "telegram.txt": f"Ann Lee, [02.01.20 10:00]\n{S}\n\nBo, [02.01.20 10:01]\n{T}\n",
    "iphone.txt": f"Jan 02, 2020  5:29:42 PM\nMe\n{S}\n\nJan 02, 2020  5:30:00 PM\n+15551234567\n{T}\n",
    "line.txt": f"2020/01/02\n10:00\tAnn\t{S}\n10:01\tBo\t{T}\n",
    "irc.log": f"[10:00] <ann> {S}\n[10:01] <bo> {T}\n",
    "pasted.txt": f"Ann: {S}\nBo: {T}\nAnn: yes\n",
    "takeout.txt": f"From a@b.example Thu Jan  2 10:00:00 2020\nFrom: a@b.example\nTo: c@d.example\n\n{S}\n",
    "backup.xml": f'<?xml version="1.0"?>\n<smses>\n<sms address="555" body="{S}" />\n</smses>',
    "backup.txt": f'<smses count="1">\n<sms address="555" body="{S}" />\n</smses>',
    "numbers.csv": f"date,number,text\n2020-01-02,+15551234567,{S}\n2020-01-02,,{T}\n",
    "numbers-2.csv": f"date,address,text\n2020-01-02,5551234567,{S}\n2020-01-02,BANK,{T}\n",
    "liked.csv": f"sender_name,timestamp,content,likes\nAnn,2020-01-02,{S},0\nBo,2020-01-02,{T},1\n",
    "liked-2.csv": f"user,timestamp,content,likes\nAnn,2020-01-02,{S},0\nBo,2020-01-02,{T},1\n",
    "media.csv": f"sender_name,content,photos,video\nAnn,{S},,\n,{T},,\n",
    "screen-name.csv": f"date,to_screen_name,text\n2020-01-02,bo,{S}\n",
    "german-2.csv": f"Datum;Von;An;Nachricht\n2020-01-02;Ann;Bo;{S}\n",
    "spanish.csv": f"Fecha,De,Para,Mensaje\n2020-01-02,Ann,Bo,{S}\n",
    "names-2.csv": f"date,name,text\n2020-01-02,Ann,{S}\n2020-01-02,Bo,{T}\n2020-01-02,Ann,{S}\n",
    "odd-people.csv": f"to,text\n❤️,{S}\nNa,{S}\nNan,{S}\nNo,{S}\n",
    "threads.csv": f"date,thread_id,body\n2020-01-02,1,{S}\n",
    "chinese.txt": f"2021/1/2 下午3:04 - Ann: {S}\n2021/1/2 下午3:05 - Bo: {T}\n",
    "kakao-2.txt": f"January 2, 2021 at 3:04 PM, Ann : {S}\nJanuary 2, 2021 at 3:05 PM, Bo : {T}\n",
    "kakao-3.txt": f"2021년 1월 2일 오후 3:04, Ann : {S}\n2021년 1월 2일 오후 3:05, Bo : {T}\n",
    "zoom.txt": f"10:02:03 From Ann to Bo(Direct Message):\n\t{S}\n",
    "full-names.txt": f"10:02 Ann Lee: {S}\n10:03 Bo Ray: {T}\n" * 2,
    **dict.fromkeys(("chat_history.txt", "messages2021.csv", "DMs2021.csv", "chatlog.csv"), S),
}


@pytest.mark.parametrize("name", MESSAGES)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_messages_are_refused_and_not_quoted(tmp_path, name, encoding, line_end):
    (tmp_path / name).write_text(MESSAGES[name], encoding, newline=line_end)
    with pytest.raises(InputError, match=r"private messages|XML") as raised:
        read_posts(tmp_path / name)
    assert "secret" not in str(raised.value)


def outbox(*notes):
    items = [{"type": "Create", "object": {"content": text, "to": [to]}} for text, to in notes]
    return json.dumps({"orderedItems": items})


POSTS = {
    "posts.csv": "id,permalink,date,ip,subreddit,gildings,title,url,body\n"
    f"1,u,,,dogs,0,{A},u,\n2,u,,,a,0,Hi,,{B}",
    "comments.csv": "id,permalink,date,ip,subreddit,gildings,link,parent,body\n"
    f"1,u,,,a,0,l,,{A}\n2,u,,,a,0,l,p,{B}",
    "scraped.csv": f"id,conversation_id,tweet,reply_to,likes_count\n1,1,{A},ann,3\n2,1,{B},,0\n",
    "youtube.csv": f"Comment ID,Channel ID,Video ID,Text\n1,c,v,{A}\n2,c,v,{B}\n",
    "mixed.csv": f"text,to\n{A},\n{S},ann\n{B},public\n",
    "pictures.csv": f"text,attachments\n{A},a.jpg\n{B},\n",
    "x.csv": f"id,conversation_id,created_at,text\n1,1,,{A}\n2,2,,{B}\n",
    "x.json": json.dumps([{"full_text": text, "conversation_id": "1"} for text in (A, B)]),
    "scheduled.csv": f"Date,Channel,Text\n,Instagram,{A}\n,,{B}\n",
    "threads.csv": f"text,thread_id\n{A},1\n{B},1\n",
    "links.csv": f"text,direct_link,director\n{A},https://x.example/1,Ann\n{B},,Bo\n",
    "places.csv": f"text,address\n{A},Hyde Park\n{B},\n",
    "topics.csv": f"subject,text\npets,{A}\nsport,{B}\n",
    "flags.csv": f"text,private,to\n{A},0,NA\n{S},1,\n{B},FALSCH,N/A\n",
    "mine.csv": f"author,text\nann,{A}\nann,{B}\n",
    "mixed.json": json.dumps([{"text": A}, {"text": S, "to": ["ann"]}, {"text": B, "to": []}]),
    "api.json": json.dumps([{"full_text": t, "in_reply_to_user_id": 7, "retweet_count": 0} for t in (A, B)]),
    "outbox.json": outbox(
        (A, "as:Public"),
        *((S, f"https://m.example/users/{name}") for name in ("JohnQPublic", "Public", "followers")),
        (B, "https://m.example/users/me/followers"),
    ),
}


@pytest.mark.parametrize("name", POSTS)
def test_posts_from_the_same_exports_are_read(tmp_path, name):
    (tmp_path / name).write_text(POSTS[name])
    assert read_posts(tmp_path / name) == [A, B]


@pytest.mark.parametrize(
    "posts",
    [
        [f"2020-01-02 10:00 {A}", f"2020-01-01 09:00 {B}"],
        [f"Tip: {A}", B, "Up at 6:30 today", "To: whoever took my bike, enjoy it"],
        ["2020-01-02 10:00 Great ride", "2020-01-01 09:00 Lovely dog"],
        ["Morning: a lovely walk", "Evening: my dog", B],
        ["Monday: walked the dog", "Tuesday: baked bread"] * 2,
        ["Recipe: pancakes", "Update: my dog is fine"],
        ["PSA: dogs are great", B, "PSA: cats too", "TIL: bread is easy"],
        ["Nice chat, Bo", "From Paris, with love"],
    ],
)
def test_times_and_labels_in_posts_are_no_conversation(tmp_path, posts):
    (tmp_path / "posts.txt").write_text("\n".join(posts))
    assert read_posts(tmp_path / "posts.txt") == posts


def test_a_notice_counts_the_rows_passed_over_and_quotes_none(tmp_path, caplog):
    (tmp_path / "posts.csv").write_text(POSTS["mixed.csv"])
    read_posts(tmp_path / "posts.csv")
    assert "Passed over 1 of 3 rows" in caplog.text
    assert "secret" not in caplog.text
