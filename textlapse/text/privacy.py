"""Telling private messages from posts. A post is published; a message is sent to someone.

No list of apps is kept. A record is a message if one of its fields names a recipient or a conversation, and a
plain text is a conversation if it has e-mail headers or speakers who take turns.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from textlapse.text.cells import NO

Record = Mapping[str, object]
"""A row of a table by column name, or a JSON object."""


class PrivateMessagesError(Exception):
    """A file holds messages and no posts. The argument says what shows it, and quotes none of them."""


# These patterns match names as `_words` spells them.
_FILE = re.compile(r"\b(?:messages?|chats?|conversations?|dms?|inbox|mbox|eml|sms|mms|e?mails)\b")
_RECIPIENT = re.compile(
    r"\b(?:recipients?|receivers?|addressee|participants?|b?cc|chats?|dms?|sms|peer|phone|contact|room|jid)\b"
    r"|^(?:(?:sent |message )?to(?: (?:id|name|user|address|number|e?mail)\b.*)?|(?:message|msg) ?id|messages"
    r"|direction|conversation (?:title|name|type)|(?:is )?(?:direct|private|outgoing|incoming|from me).*)$"
)
# Exports of posts have such fields too, but beside a sign of publication.
_CONVERSATION = re.compile(r"\b(?:sender|conversation|thread|channel|correspondent)|^(?:from\b|address$)")
_ENCLOSURES = re.compile(r"^(?:attachments?|subject)$")
_PUBLISHED = re.compile(
    r"tweet|repost|reblog|favou?rite|\b(?:likes?|shares|upvotes|hashtags|post|comments?|video|visibility)\b"
)
_AUTHOR = re.compile(r"^(?:author|user|speaker|nick)(?: ?(?:id|name))?$")
_KIND = re.compile(r"\b(?:type|kind|visibility|audience|privacy|folder)$")
_PRIVATE_KIND = re.compile(
    r"\b(?:i ?message|direct ?message|message|direct|private|specified|only me|dm|chat|sms|mms|e ?mail"
    r"|incoming|outgoing|inbox|received)\b"
)
_NOBODY = NO | {"", "na", "n a", "nan", "none", "null", "public", "everyone", "followers"}
_PHONE_OR_EMAIL = re.compile(r"\+\d[\d ()-]{7,18}|[\w.+-]+@[\w-]+\.[\w.-]+")

_MAIL_HEADER = re.compile(r"(?im)^[> *]*(from|to|cc|subject|sent|conversation):[ \t]")
_NAME = r"(?P<name>(?:[^\W\d]|[+~@])[^\s:,!?>]*(?: [^\s:,!?>]+){0,4}?)"
_DATE = r"\W{0,3}(?:(?:[^\W\d]{2,9}\W{1,2}){0,2}\d[\d./-]*\w{0,2}\W{1,3}){0,3}(?:at )?"
_STAMP = rf"{_DATE}\d\d?[:.]\d\d(?::\d\d)?(?:\W?[AaPp]\.? ?[Mm]\b\.?)?(?: ?(?:UTC|Z|[+-]\d\d:?\d\d)\b)?"
_TURNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{_STAMP}[\W]{{1,5}}?)?<?{_NAME}(?::\s|>\s)",  # "10:02 - Ann: Hello", "<ann> Hello"
        rf"{_STAMP}\W{{1,5}}?{_NAME}(?:\t|$)",  # "[10:02] Ann", with the message in the next cell or line
        rf"{_NAME}(?:,| [\u2013\u2014-])? +(?:\w+ at )?{_STAMP}\W?$",  # "Ann, [10:02]"
    )
]
_TIME_ALONE = re.compile(rf"{_STAMP}\W?(?:\(.*\))?")


def refuse_by_name(file_name: str) -> None:
    """Refuse a file such as `chat_history.csv` or `direct-messages.js` before it is opened."""
    if _FILE.search(_words(file_name)):
        raise PrivateMessagesError("its name")


def are_published(records: Sequence[Record]) -> list[bool]:
    """Whether each record has no recipient. Raises `PrivateMessagesError` if they are all messages."""
    fields = {name: _words(name) for record in records for name in record}

    def named(pattern: re.Pattern[str]) -> list[str]:
        return [name for name, words in fields.items() if pattern.search(words)]

    parties, kinds = named(_RECIPIENT), named(_KIND)
    if not named(_PUBLISHED):
        parties += named(_CONVERSATION)
        if enclosures := named(_ENCLOSURES):
            raise PrivateMessagesError(f"the field {fields[enclosures[0]]!r}")
        if any(len({str(r[name]) for r in records if r.get(name)}) > 1 for name in named(_AUTHOR)):
            raise PrivateMessagesError("its several authors")
    verdicts = [
        all(_words(str(record.get(name) or "")) in _NOBODY for name in parties)
        and not any(_PRIVATE_KIND.search(_words(str(record.get(name)))) for name in kinds)
        for record in records
    ]
    if records and not any(verdicts):
        raise PrivateMessagesError("its senders, recipients or kinds of record")
    return verdicts


def names_a_party(fields: Iterable[str]) -> bool:
    """Whether any of these names of fields stands for a sender, a recipient or a conversation."""
    names = (words for field in fields if len((words := _words(field)).split()) <= 3)
    return any(_RECIPIENT.search(name) or _CONVERSATION.search(name) for name in names)


def has_address(cells: Iterable[str]) -> bool:
    """Whether a cell is a telephone number or an e-mail address, which shows a party where no header does."""
    return any(map(_PHONE_OR_EMAIL.fullmatch, cells))


def refuse_conversation(text: str) -> None:
    """Refuse e-mail, and the log of a chat."""
    headers = {name.lower() for name in _MAIL_HEADER.findall(text)}
    if len(headers) > 1 and headers & {"to", "from"}:
        raise PrivateMessagesError("its e-mail headers")
    lines = [line.strip('" \u200e\u200f')[:120] for line in text.splitlines() if line.strip()]
    turns = list(_turns(lines))
    stamped = [name for name, has_time in turns if has_time]
    # Messages may run to many lines. Without times, "Tip: ..." starts a post too, so more is asked.
    is_log = 2 * len(stamped) >= len(lines) > 0 or (20 * len(stamped) > len(lines) and len(stamped) > 1)
    speakers = Counter(name for name, _ in turns)
    is_dialogue = len(speakers) > 1 and 2 * sum(n for _, n in speakers.most_common(8)) > len(lines)
    if is_log or is_dialogue:
        raise PrivateMessagesError("its speakers' names")


def _turns(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """The speaker of each line that starts a turn, and whether the line has a time."""
    for line, following in pairwise([*lines, ""]):
        if ":" not in line and ">" not in line:
            continue
        if _TIME_ALONE.fullmatch(line):
            if re.fullmatch(_NAME, following) and len(following.split()) <= 2:
                yield following, True
            continue
        turn = next(filter(None, (pattern.match(line) for pattern in _TURNS)), None)
        # "10:02 Lovely day outside" is a post with its time.
        if turn and (turn.re is _TURNS[0] or "\t" in turn[0] or len(turn["name"].split()) <= 2):
            yield turn["name"], bool(re.search(r"\d[:.]\d\d", turn[0]))


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """A name in lower-case words: "senderId" and "SENDER_ID" give "sender id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
