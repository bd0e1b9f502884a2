"""Telling private messages from posts. A post is published; a message is sent to someone.

No list of apps is kept. A record is a message if it has a recipient. A table is a conversation if it has
senders or several authors, and a plain text is one if it has e-mail headers or speakers who take turns.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from textlapse.text.cells import NO

_log = logging.getLogger(__name__)

Record = Mapping[str, object]
"""A row of a table by column name, or a JSON object."""


class PrivateMessagesError(Exception):
    """A file holds messages and no posts. The argument says what shows it, and quotes none of them."""


# These patterns match names as `_words` spells them.
_FILE = re.compile(
    r"(?:messages?|\b(?:chat(?:s|logs?|history)?|conversations?|dms?|inbox|mbox|eml|sms|mms|e?mails))\b"
)
_RECIPIENT = re.compile(
    r"recipient|receiver|addressee|participant|empfänger|destinat[aá][ir]|ontvanger"
    r"|\b(?:b?cc|chats?|dms?|sms|peer|phone|contact|room|jid|outgoing|incoming|from me)\b"
    r"|^(?:(?:sent |message )?to\b.*|an|aan|à|para|till?|(?:message|msg) ?id|messages|direction"
    r"|conversation (?:title|name|type)|(?:is )?(?:direct|private)(?: message)?)$"
)
_FLAG = re.compile(r"^(?:is )?(?:direct|private|dm)(?: message)?$")
_SENDER = re.compile(r"sender|correspondent|^from\b|^(?:von|de|van|da|fra|från)$")
_AUTHOR = re.compile(r"^(?:author|user|speaker|nick|account|acct)(?: ?(?:id|name))?$")
_THREAD = re.compile(r"\b(?:conversation|thread|channel)")
_ADDRESS = re.compile(r"^(?:address|number)$")
# Exports of posts have such fields too, so it takes two.
_WEAK = (_THREAD, _ADDRESS, re.compile(r"^subject$"), re.compile(r"^(?:body|message)$"))
# Only posts are shared, but messages can be liked too.
_SHARED = re.compile(r"tweet|repost|reblog")
_PUBLISHED = re.compile(
    rf"{_SHARED.pattern}|favou?rite|\b(?:likes?|shares|upvotes|hashtags|post|comments?|visibility)\b"
)
_KIND = re.compile(r"\b(?:type|kind|visibility|audience|privacy|folder|channel)$")
_PRIVATE_KIND = re.compile(
    r"\b(?:i ?message|direct ?message|message|direct|private|specified|only me|dm|chat|sms|mms|e ?mail"
    r"|incoming|outgoing|inbox|received)\b"
)
# As programs spell it. "Na" and "Nan" are people.
_NOBODY = re.compile(r"|-|\[]|\{}|NA|nan|NaN|None|False|(?i:n/a|null|public|everyone|followers)")
_PHONE_OR_EMAIL = re.compile(r"\+\d[\d ()-]{7,18}|[\w.+-]+@[\w-]+\.[\w.-]+")

_MAIL_HEADER = re.compile(r"(?im)^[> *-]*(from|to|sender|recipient|cc|subject|sent|conversation):[ \t]")
_ADDRESS_HEADER = re.compile(rf"(?im)^(?:to|tel):.*?(?:{_PHONE_OR_EMAIL.pattern})")
# A date in any language is a few words that end in a number. "at" or "PM" may follow.
_DATE = r"\W{0,3}(?:(?:[^\W\d]+\W{1,2}){0,2}\d[^:]{0,20}?(?<=\d)\w{0,2}\W{1,3})?(?:[^\W\d]{2,4} ?)?"
_STAMP = rf"{_DATE}\d\d?[:.]\d\d(?::\d\d)?(?:\W?[AaPp]\.? ?[Mm]\b\.?)?(?: ?(?:UTC|Z|[+-]\d\d:?\d\d)\b)?"
_NAME = r"(?:[^\W\d]|[+~@])[^\s:,!?>]*"
# "10:02 - Ann: Hello", "[10:02] <ann> Hello", "10:02 From Ann to Bo:", "[Ann] [10:02] Hello"
_TURN = re.compile(
    rf"{_STAMP}(?:[],\t]| -| (?={_NAME}[:>] |<|From .+ [Tt]o |.*:$)) ?[^:\t]{{1,60}}(?:[:>] |:$|\t)"
    rf"|\[.+\] \[{_STAMP}\]"
)
# "[10:02] Ann", "Ann, [10:02]" or the time alone, above the message
_TURN_HEADER = re.compile(
    rf"{_STAMP}\W{{1,5}}{_NAME}(?: {_NAME})?"
    rf"|{_NAME}(?: {_NAME})?(?:,| [\u2013\u2014-])? +(?:\w+ at )?{_STAMP}\W?"
)
_TIME_ALONE = re.compile(rf"{_STAMP}\W?(?:\(.*\))?")
_SPEAKER = re.compile(rf"(?:{_STAMP}\W+)?<?(?!\w+day:)({_NAME}(?: {_NAME}){{0,2}}) ?[:>] ")


def refuse_by_name(file_name: str) -> None:
    """Refuse a file such as `chat_history.csv` or `direct-messages.js` before it is opened."""
    if _FILE.search(_words(file_name)):
        raise PrivateMessagesError("its name")


def are_published(records: Sequence[Record]) -> list[bool]:
    """Whether each record has no recipient. Raises `PrivateMessagesError` if they are all messages."""
    fields = {name: _words(name) for record in records for name in record}

    def named(pattern: re.Pattern[str]) -> list[str]:
        return [name for name, words in fields.items() if pattern.search(words)]

    def filled(name: str) -> list[str]:
        cells = (str(record.get(name)) for record in records)
        return [c for c in cells if not (_NOBODY.fullmatch(c) or (name in flags and c.lower() in NO))]

    flags, kinds = named(_FLAG), named(_KIND)
    people = named(_SENDER) + ([] if named(_SHARED) else named(_AUTHOR))
    # A "name" may be each post's title, and those do not come again.
    names = [filled(name) for name in fields if fields[name] == "name" and not named(_SHARED)]
    if any(len(set(filled(name))) > 1 for name in people) or any(
        1 < len(set(cells)) < max(3, len(cells)) for cells in names
    ):
        raise PrivateMessagesError("its several authors")
    parties = named(_RECIPIENT)
    if not named(_PUBLISHED):
        words = set(fields.values())
        is_mail = sum(any(map(filled, named(weak))) for weak in _WEAK) > 1
        if is_mail or any(map(filled, named(_SENDER))) or ("attachments" in words and "text" not in words):
            raise PrivateMessagesError("its senders, threads, subjects or attachments")
        if any(_are_addresses(filled(name), fields[name]) for name in fields.keys() - {*people, *parties}):
            raise PrivateMessagesError("its telephone numbers or e-mail addresses")
    recipients = {name: set(filled(name)) for name in parties}
    verdicts = [
        not any(str(record.get(name)) in cells for name, cells in recipients.items())
        and not any(_PRIVATE_KIND.search(_words(str(record.get(name)))) for name in kinds)
        and not any("'recipient" in str(value) for value in record.values() if isinstance(value, dict))
        for record in records
    ]
    if records and not any(verdicts):
        raise PrivateMessagesError("its recipients or kinds of record")
    if not all(verdicts):
        _log.warning(
            "Passed over %d of %d rows of posts, which have a recipient or are marked private.",
            verdicts.count(False),
            len(verdicts),
        )
    return verdicts


def _are_addresses(cells: list[str], field: str) -> bool:
    """Whether a column has a telephone number or an e-mail address, and no sentence."""
    address = re.compile(_PHONE_OR_EMAIL.pattern + (r"|[\d ()-]{5,}" if _ADDRESS.search(field) else ""))
    return any(map(address.fullmatch, cells)) and not any(c.count(" ") > 5 for c in cells)


def names_a_party(fields: Iterable[str]) -> bool:
    """Whether any of these names of fields stands for a sender, a recipient or a conversation."""
    names = (words for field in fields if len((words := _words(field)).split()) <= 3)
    return any(party.search(name) for name in names for party in (_RECIPIENT, _SENDER, _THREAD, _ADDRESS))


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
    """Whether a few speakers' names start most lines and come again. The labels of posts seldom do."""
    speakers = Counter(match[1] for line in lines if (match := _SPEAKER.match(line))).most_common(8)
    counts = [count for _, count in speakers]
    is_pair = len(counts) == 2 < sum(counts) == len(lines)
    return is_pair or (sum(count > 1 for count in counts) > 1 and 2 * sum(counts) > len(lines))


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """A name in lower-case words: "senderId" and "SENDER_ID" give "sender id"."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
