"""Telling private messages from posts. A post is published; a message is sent to someone.

No list of apps is kept. A record is a message if one of its fields names a recipient or a conversation, and a
plain text is a conversation if it has e-mail headers or speakers who take turns.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
    r"recipient|receiver|addressee|participant|empfänger|destinat[aá][ir]|ontvanger"
    r"|\b(?:b?cc|chats?|dms?|sms|peer|phone|contact|room|jid)\b"
    r"|^(?:(?:sent |message )?to(?: (?:id|name|user|address|number|e?mail)\b.*)?|(?:message|msg) ?id|messages"
    r"|direction|conversation (?:title|name|type)|(?:is )?(?:direct|private|outgoing|incoming|from me).*)$"
)
# Exports of posts have such fields too, but beside a sign of publication.
_CONVERSATION = re.compile(
    r"\b(?:sender|conversation|thread|channel|correspondent)|^(?:from\b|(?:address|e ?mail)$)"
)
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

_MAIL_HEADER = re.compile(r"(?im)^[> *-]*(from|to|sender|recipient|cc|subject|sent|conversation):[ \t]")
_ADDRESS_HEADER = re.compile(rf"(?im)^(?:to|tel):.*?(?:{_PHONE_OR_EMAIL.pattern})")
_DATE = r"\W{0,3}(?:(?:[^\W\d]{2,9}\W{1,2}){0,2}\d[\d./-]*\w{0,2}\W{1,3}){0,3}(?:[^\W\d]{2,4} )?"
_STAMP = rf"{_DATE}\d\d?[:.]\d\d(?::\d\d)?(?:\W?[AaPp]\.? ?[Mm]\b\.?)?(?: ?(?:UTC|Z|[+-]\d\d:?\d\d)\b)?"
_NAME = r"(?:[^\W\d]|[+~@])[^\s:,!?>]*"
# "10:02 - Ann: Hello", "[10:02] <ann> Hello", "[Ann] [10:02] Hello"
_TURN = re.compile(
    rf"{_STAMP}(?:\]| -|\t| (?={_NAME}[:>] |<)) ?[^:\t]{{1,40}}(?:[:>] |\t)|\[.+\] \[{_STAMP}\]"
)
# "[10:02] Ann", "Ann, [10:02]" or the time alone, above the message
_TURN_HEADER = re.compile(
    rf"{_STAMP}\W{{1,5}}{_NAME}(?: {_NAME})?"
    rf"|{_NAME}(?: {_NAME})?(?:,| [\u2013\u2014-])? +(?:\w+ at )?{_STAMP}\W?"
)
_TIME_ALONE = re.compile(rf"{_STAMP}\W?(?:\(.*\))?")
_SPEAKER = re.compile(rf"<?({_NAME}(?: {_NAME}){{0,2}})[:>] ")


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
        names = set(fields.values())
        if "subject" in names or ("attachments" in names and "text" not in names):
            raise PrivateMessagesError("its subjects or attachments")
        authors = named(_AUTHOR) + [name for name in fields if fields[name] == "name" and "message" in names]
        if any(len({str(r[name]) for r in records if r.get(name)}) > 1 for name in authors):
            raise PrivateMessagesError("its several authors")
    verdicts = [
        all(_words(str(record.get(name) or "")) in _NOBODY for name in parties)
        and not any(_PRIVATE_KIND.search(_words(str(record.get(name)))) for name in kinds)
        and not any("'recipient" in str(value) for value in record.values() if isinstance(value, dict))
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
    if (len(headers) > 1 and headers & {"to", "from", "recipient"}) or _ADDRESS_HEADER.search(text):
        raise PrivateMessagesError("its e-mail headers")
    lines = [line.replace('"', "").strip(" \u200e\u200f")[:120] for line in text.splitlines() if line.strip()]
    if _is_timed_log(lines) or _is_dialogue(lines):
        raise PrivateMessagesError("its speakers' names")


def _is_timed_log(lines: list[str]) -> bool:
    """Whether most lines that start with a time name a speaker. Those of dated posts do not."""
    stamp = re.compile(_STAMP)
    turns = []
    for line, below in pairwise([*lines, ""]):
        has_message_below = bool(below) and not stamp.match(below)
        if _TIME_ALONE.fullmatch(line):
            turns.append(bool(re.fullmatch(rf"{_NAME}(?: {_NAME})?", below)))
        elif _TURN.match(line) or (has_message_below and _TURN_HEADER.fullmatch(line)):
            turns.append(True)
        elif stamp.match(line):
            turns.append(False)
    # Messages may run to many lines, but a few posts among thousands may look like turns by chance.
    is_enough = 50 * sum(turns) > len(lines) and (sum(turns) > 1 or any(map(_TURN.match, lines[:2])))
    return is_enough and 2 * sum(turns) >= len(turns)


def _is_dialogue(lines: list[str]) -> bool:
    """Whether a few speakers' names start most lines, as in a chat that was copied without its times."""
    speakers = Counter(match[1] for line in lines if (match := _SPEAKER.match(line))).most_common(8)
    turns = sum(count for _, count in speakers)
    return len(speakers) > 1 and (turns == len(lines) or (2 * turns > len(lines) and speakers[0][1] > 1))


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """A name in lower-case words: "senderId" and "SENDER_ID" give "sender id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
