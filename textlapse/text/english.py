"""Refusing text that CLIP cannot read. It knows English, with its borrowed names of dishes and places."""

import re
import unicodedata

from textlapse.errors import InputError
from textlapse.text.wording import word_set

# Common in English and in no neighbouring language.
_ENGLISH = word_set("and are at from his how into make making person the then this until with")
# These join the parts of names, as in "coq au vin" or "spaghetti aglio e olio", so they show nothing.
_IN_NAMES = word_set("a à ai al all alla alle au aux com con d da de del della di do du e en l la")
# These belong to sentences.
_IN_SENTENCES = word_set("""
    auf avec dans das dem den der des die een ein eine einem einen el est et ett gli het i il im ist las le
    les los met mit na o och og os para por pour på que qui się sur um uma un una und une w y
""")


def require_english(steps: tuple[str, ...]) -> None:
    text = unicodedata.normalize("NFKC", "\n".join(steps))
    if language := "another script" if _is_other_script(text) else _other_language(text):
        raise InputError(
            f"The text seems to be in {language}, and the model reads only English. Translate it."
        )


def _is_other_script(text: str) -> bool:
    if text.isascii():
        return False
    words = re.findall(r"[^\W\d_]+", text)
    # Accents leave plain letters in a word; other scripts leave none, even when read in the wrong encoding.
    plain = sum(len(word) for word in words if re.search("[A-Za-z]", word))
    is_one_glossed_name = len(words) <= 3 and plain >= 4 and max(map(len, words)) <= 12
    return 2 * plain < sum(map(len, words)) and not is_one_glossed_name


def _other_language(text: str) -> str | None:
    import pycld2

    words = re.findall(r"[^\W\d_]+", text.lower())
    if 10 * sum(word in _ENGLISH for word in words) >= len(words):
        return None
    clauses = [clause for clause in re.split(r"(?<=[.!?,;:\n])", text) if _is_sentence(clause)]
    if not clauses:
        return None
    is_reliable, _, (best, *_) = pycld2.detect(" ".join(words), isPlainText=True)
    name, code, percent, _ = best
    return str(name).title() if is_reliable and code not in ("en", "sco", "un") and percent > 50 else None


def _is_sentence(clause: str) -> bool:
    """Whether a clause is more than the name of a dish, a place or a person."""
    words = re.findall(r"[^\W\d_]+", clause)
    rest = [word for word in words if word.lower() not in _IN_NAMES]
    content = [word for word in rest if word.lower() not in _IN_SENTENCES]
    if len(words) < 3 or (not any(word.islower() for word in content) and "und" not in words):
        return False
    is_finished = clause.endswith((".", "!", "?"))
    return len(rest) >= 5 or len(content) < len(rest) or (is_finished and len(words) >= 3)
