"""Classifying a line by its words: as an imperative, a section heading, metadata or an ingredient."""

import re
from enum import Enum, auto

from textlapse.text.splitting import whole_sentences
from textlapse.text.vocabulary import LINKING_WORDS, VERBS, word_set

_DETERMINERS = word_set("a all an both each everything it some the them your")
_SEQUENCE_ADVERBS = word_set(
    "afterwards and finally first firstly just lastly meanwhile next now second then third"
)
_SUBORDINATORS = word_set("after as before for if in on once to using when while with")


class Section(Enum):
    """The usual parts of a recipe or how-to. Supplies are ingredients, tools and materials."""

    METHOD = auto()
    SUPPLIES = auto()
    ASIDE = auto()


_SECTION_NAMES = {
    Section.METHOD: r"(?:(?:cooking|recipe|step[- ]by[- ]step|assembly) )?(?:method|directions?|instructions?"
    r"|steps|procedure|process|preparation(?: steps| method)?)(?: for .*)?|step[- ]by[- ]step(?: guide)?"
    r"|what to do|how to(?: \w+ (?:it|them|this))?",
    Section.SUPPLIES: r"(?:(?:\w+ )?ingredients?"
    r"|(?:(?:required|special|kitchen) )?(?:tools|equipment|materials)"
    r"|supplies|utensils|parts|hardware|requirements|prerequisites|(?:shopping|cut) list"
    r"|(?:(?:what|things|tools) )?you(?:'ll| will)? need)(?: (?:list|needed|required|used|for .*|and \w+))?",
    Section.ASIDE: r"(?:(?:recipe|cook's|chef's|top|pro|expert|helpful|additional|final|safety) )?"
    r"(?:notes?|tips?|hints?|warnings?)(?: (?:and|for|on) .*)?|nutrition(?:al)?\b.*|per serving|variations?"
    r"|substitutions?|storage(?: .*)?|serving suggestions?|faqs?|frequently asked questions|troubleshooting"
    r"|(?:\d+ |reader )?(?:comments?|reviews?)|leave a (?:reply|comment)|related(?: .*)?|see also|references"
    r"|sources?|credits?|licen[cs]e|(?:table of )?contents|intro(?:duction)?|overview|description|summary"
    r"|conclusion|about(?: .*)?|you (?:may|might) also like|why you'll love.*|further reading",
}
_DURATION = r"(?:about |approx\.? )?[\d½][\d½ .\u2013-]{0,9}(?:h|hrs?|hours?|m|mins?|minutes?)\b"
_METADATA = re.compile(
    r"(?:serves|makes|feeds|yields?|servings?|portions?|calories)\W{1,4}(?:about |approx\.? )?"
    r"(?:\d|(?:one|two|three|four|six|eight|ten|twelve)\b)"
    r"|(?:about )?[\d\u2013-]{1,6} (?:servings|portions|k?cal(?:ories)?)\b"
    r"|(?:prep|preparation|cook|cooking|bake|baking|total|active|rest|resting|chill) time\W{1,4}(?:\d|about)"
    rf"|(?:(?:prep|preparation|cook|bake|total|time|duration) ?:|prep|total|ready in|takes) ?{_DURATION}"
    r"[\d hrsminute.]{0,15}(?:$|[|·•,;/]|cook|total|serves)"
    r"|(?:author|by|category|course|cuisine|date|difficulty|keywords?|level|makes|n\.?b\.?|serves|tags|title"
    r"|yield|caution) ?:|(?:recipe|posted|written|photos?) by\b|adapted from\b|©|copyright\b"
    r"|(?-i:By [A-Z]\w+(?: [A-Z][\w.]*){0,2}$)|(?:published|updated|posted)(?: on|:| \w+ \d)"
    r"|(?:jump to|print) recipe$|advertisement$|(?:enjoy|bon app.tit)\W*$",
    re.IGNORECASE,
)


def section_named(heading: str) -> Section | None:
    """The usual part of a recipe or how-to that a heading names, if any."""
    if len(heading) > 80:
        return None
    name = re.sub(r"\(.*\)", "", heading.lower()).replace("\u2019", "'").replace("&", "and")
    name = " ".join(re.findall(r"[\w'-]+", name)).removeprefix("the ")
    return next((section for section, names in _SECTION_NAMES.items() if re.fullmatch(names, name)), None)


def is_aside(line: str) -> bool:
    """Whether a line gives servings, a time, a credit or a tip, and not something to do."""
    line = re.sub(r"^\W+(?<!©)", "", line) if line[:1] != "©" else line
    label, colon, rest = line.partition(":")
    named = section_named(label) if colon and rest.strip() else None
    return named in (Section.ASIDE, Section.SUPPLIES) or bool(_METADATA.match(line))


def ends_sentence(text: str) -> bool:
    """Whether a text ends as a sentence does."""
    return text.rstrip("\"')]*_\u2019\u201d").endswith((".", "!", "?", "…"))


def is_imperative(text: str, *, strict: bool = False) -> bool:
    """Whether a text starts with an imperative.

    "Roast chicken" may be an imperative or a dish; `strict` asks for one like "Roast the chicken".
    """
    words = re.findall(r"[\w'-]+", text[:200].lower())
    if (
        not _SUBORDINATORS.isdisjoint(words[1:2] if words and words[0] in _SEQUENCE_ADVERBS else words[:1])
        and "," in text
    ):
        return any(
            _starts_with_verb(re.findall(r"\w+", part), strict) for part in text.lower().split(",")[1:4]
        )
    return _starts_with_verb(words, strict)


def _starts_with_verb(words: list[str], strict: bool) -> bool:
    if (
        len(words) > 1
        and (words[0] in _SEQUENCE_ADVERBS or words[0].endswith("ly"))
        and words[0] not in VERBS
    ):
        words = words[1:]
    if not words or words[0] in LINKING_WORDS or not words[0][0].isalpha():
        return False
    after = words[2:3] if words[1:2] and words[1] in ("down", "off", "out", "up") else words[1:2]
    has_object = not _DETERMINERS.isdisjoint(after) and not re.search(r"(?:ing|ed|[^s]s)$", words[0])
    known = words[0].split("-")[0] in VERBS
    return has_object or (known and (not strict or not LINKING_WORDS.isdisjoint(words[1:2])))


def has_imperative(text: str) -> bool:
    """Whether any sentence of a text is an imperative."""
    return any(is_imperative(sentence) for sentence in whole_sentences(text))


def is_introduction(text: str) -> bool:
    """Whether a paragraph talks about the dish or the job, as an introduction does."""
    about = r"(?i)^(?:an?|the|this|here|there)\b|\b(?:i|my|we|our|recipe|guide|tutorial|you'll|favou?rite)\b"
    return bool(re.search(about, text)) and not is_imperative(text)


def is_supply(text: str) -> bool:
    """Whether a line could be an entry in a list of ingredients or tools."""
    if re.match(r"[\d¼-¾⅐-⅞]", text):
        return True
    size = len(text.split())
    if is_imperative(text, strict=True) or (is_imperative(text) and size > 3):
        return False
    return size <= (3 if ends_sentence(text) else 8)
