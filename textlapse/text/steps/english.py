"""Refusing text that CLIP cannot read. It knows English, with its borrowed names of dishes and places."""

import re
import unicodedata
from functools import cache

from textlapse.core import language
from textlapse.errors import InputError
from textlapse.text.vocabulary import LINKING_WORDS, VERBS, noun_lists, word_set

# These join the parts of names, as in "coq au vin" or "spaghetti aglio e olio", so they show nothing.
_NAME_PARTICLES = word_set("a à ai al all alla alle au aux com con d da de del della di do du e en l la")
# Articles and prepositions of other languages, which show a sentence.
_FUNCTION_WORDS = word_set("""
    auf avec dans das dem den der des die een ein eine einem einen el est et ett gli het i il im ist las le
    les los met mit na o och og os para por pour på que qui się sur um uma un una und une w y
""")


def require_english(steps: tuple[str, ...]) -> None:
    """Raise `InputError` if the steps are in another script, or in sentences of another language."""
    text = unicodedata.normalize("NFKC", "\n".join(steps))
    name = "another script" if _is_other_script(text) else None
    # To a language identifier, "coq au vin" is French. So only a text with a sentence in it is judged.
    if not name and any(map(_is_sentence, re.split(r"(?<=[.!?,;:\n])", text))):
        name = language.other_than_english(text, _vocabulary())
    if name:
        raise InputError(f"The text seems to be in {name}, and the model reads only English. Translate it.")


@cache
def _vocabulary() -> frozenset[str]:
    nouns = [noun + ending for listed in noun_lists().values() for noun in listed for ending in ("", "s")]
    return VERBS.union(LINKING_WORDS, nouns, (verb.removesuffix("e") + "ing" for verb in VERBS))


def _is_other_script(text: str) -> bool:
    if text.isascii():
        return False
    words = re.findall(r"[^\W\d_]+", text)
    # Accents leave plain letters in a word; other scripts leave none, even when read in the wrong encoding.
    plain = sum(len(word) for word in words if re.search("[A-Za-z]", word))
    is_one_glossed_name = len(words) <= 3 and plain >= 4 and max(map(len, words)) <= 12
    return 2 * plain < sum(map(len, words)) and not is_one_glossed_name


def _is_sentence(clause: str) -> bool:
    """Whether a clause is more than the name of a dish, a place or a person."""
    words = re.findall(r"[^\W\d_]+", clause)
    rest = [word for word in words if word.lower() not in _NAME_PARTICLES]
    content = [word for word in rest if word.lower() not in _FUNCTION_WORDS]
    if len(words) < 3 or (not any(word.islower() for word in content) and "und" not in words):
        return False
    is_finished = clause.endswith((".", "!", "?"))
    return len(rest) >= 5 or len(content) < len(rest) or (is_finished and len(words) >= 3)
