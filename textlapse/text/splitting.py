"""Splitting a step into sentences that the text encoder can take whole."""

import re

from textlapse.text.vocabulary import VERBS

# CLIP takes 77 tokens, two of them markers, and a scorer may put a short prompt in front.
_MAX_TOKENS = 70
# Never the last word of a sentence.
_NON_FINAL_ABBREVIATIONS = frozenset(
    {"approx", "appr", "ca", "cf", "dr", "e.g", "eg", "esp", "i.e", "ie", "incl", "mr"}
)
_NON_FINAL_ABBREVIATIONS |= {"mrs", "ms", "mt", "prof", "st", "vs"}
# The last word of a sentence only if a capital follows.
_UNITS = "c|cm|deg|doz|etc|f|fig|fl|ft|g|gal|hr|in|kg|l|lb|lg|max|med|min|ml|mm|no|oz|pkg|pkt|pt|qt|sec|sm|sq"
_ABBREVIATION = rf"(?:{_UNITS}|t|tb|tbl|tblsp|tbsp|temp|tsp|yd|\w\.\w|\w)s?"
_MEASURES = frozenset({"fl", "lb", "lbs", "oz", "tbs", "tbsp", "tsp"})
# Where to divide a long sentence, best first.
_CLAUSE_BOUNDARIES = (
    r"(?<=[;:])\s|\s(?=[\u2013\u2014-]\s)",
    r"(?<=,)\s(?=(?:and|but|so|then|until|while)\b)|(?<!and)\s(?=(?:and )?then\b)",
    r"(?<=,)\s",
    r"\s(?=(?:after|and|because|before|but|or|so|until|when|where|which|while)\b)",
    r"\s",
    r"(?<=.)(?=.)",
)


def sentences(step: str) -> list[str]:
    """The step's sentences. One that is too long for CLIP is divided at its clauses."""
    return [part for sentence in whole_sentences(step) for part in _split_to_fit(sentence)]


def whole_sentences(text: str) -> list[str]:
    """The sentences of a text, however long they are."""
    words = text.split()
    found: list[str] = []
    start = 0
    is_worded = False
    for index in range(1, len(words)):
        is_worded = is_worded or has_words(words[index - 1])
        if is_worded and _is_sentence_boundary(words[index - 1], words[index]):
            found.append(" ".join(words[start:index]))
            start, is_worded = index, False
    rest = " ".join(words[start:])
    if found and not has_words(rest):
        return [*found[:-1], f"{found[-1]} {rest}"]
    return [*found, rest] if rest else found


def has_words(text: str) -> bool:
    """Whether a text has a letter in it."""
    return any(map(str.isalpha, text))


def _is_sentence_boundary(word: str, following: str) -> bool:
    word = word.rstrip("\"')]\u2019\u201d")
    if not word.endswith((".", "!", "?", "…")):
        return False
    capital = following.lstrip("\"'([\u2018\u201c")[:1].isupper()
    if not word.endswith(".") or word.endswith(".."):
        return not following[0].islower()
    stem = word[:-1].lstrip("\"'([0123456789/.-°½¼¾")
    if stem.lower() in _NON_FINAL_ABBREVIATIONS or (
        stem.lower() in _MEASURES and following.lower() not in {"the", "then"}
    ):
        # "2 tbsp. Dijon mustard" goes on, and "Measure 2 tbsp. Stir it in" does not.
        return stem.lower() in _MEASURES and capital and following.lower().strip(",.") in VERBS
    if len(word) == 2 and word[0].isupper() and word[0] not in "CF":
        return False
    return capital or not re.fullmatch(_ABBREVIATION, stem.lower())


def _split_to_fit(sentence: str) -> list[str]:
    if _tokens(sentence) <= _MAX_TOKENS:
        return [sentence]
    size = len(sentence)
    # Cuts near the ends would leave a fragment that means nothing alone.
    choices = (
        [m.start() for m in re.finditer(j, sentence) if 0.15 < m.start() / size < 0.85]
        for j in _CLAUSE_BOUNDARIES
    )
    cut = min(next(filter(None, choices)), key=lambda at: abs(at - size / 2))
    return _split_to_fit(sentence[:cut].strip()) + _split_to_fit(sentence[cut:].strip())


def _tokens(text: str) -> int:
    """An upper estimate of CLIP's tokens: one for up to four letters, and one for any other byte."""
    return len(re.findall(rb"[A-Za-z]{1,4}|\S", text.encode(errors="replace")))
