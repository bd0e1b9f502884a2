"""Language identification, for steps and speech alike, by py3langid (Lui and Baldwin 2012)."""

import re
from collections.abc import Container
from functools import cache
from typing import Any

# The languages to choose among. With the model's dialects too, a few words of French come out as Walloon.
NAMES = dict(
    pair.split(":")
    for pair in """
    af:Afrikaans am:Amharic ar:Arabic az:Azerbaijani be:Belarusian bg:Bulgarian bn:Bengali ca:Catalan cs:Czech
    cy:Welsh da:Danish de:German el:Greek en:English es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish
    fr:French ga:Irish gu:Gujarati he:Hebrew hi:Hindi hr:Croatian hu:Hungarian hy:Armenian id:Indonesian
    is:Icelandic it:Italian ja:Japanese ka:Georgian kk:Kazakh km:Khmer kn:Kannada ko:Korean lo:Lao
    lt:Lithuanian lv:Latvian mk:Macedonian ml:Malayalam mn:Mongolian mr:Marathi my:Burmese ne:Nepali nl:Dutch
    no:Norwegian pa:Punjabi pl:Polish pt:Portuguese ro:Romanian ru:Russian si:Sinhala sk:Slovak sl:Slovenian
    sq:Albanian sr:Serbian sv:Swedish sw:Swahili ta:Tamil te:Telugu th:Thai tl:Tagalog tr:Turkish
    uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese
    """.split()  # noqa: SIM905
)
# Common in English and in no neighbouring language.
_ENGLISH = frozenset(
    """
    about add and are at but from going have his how into it make making out person should some that the their
    then there they this until up what when with you your
    """.split()  # noqa: SIM905
)
_ENGLISH_SHARE = 0.1
_SAMPLE_CHARACTERS = 20_000
# How many times likelier than English another language must be. Among 15,564 English captions and recipe
# steps the worst reaches 18, and a French command of three words reaches 110.
_MIN_ODDS = 50


def probabilities(text: str) -> dict[str, float]:
    """The probability of each language in `NAMES`, by ISO 639-1 code, likeliest first."""
    words = _words(text)
    sample = words[:: 1 + len(text) // _SAMPLE_CHARACTERS]
    return dict(_identifier().rank(" ".join(sample)))


def other_than_english(text: str, vocabulary: Container[str] = ()) -> str | None:
    """The name of a text's language, if it is clearly not English.

    A text is taken for English at once if most of its words are in `vocabulary`.
    """
    words = _words(text)
    # Loading the model takes longer than a whole run on cached features, so plain English does without it.
    letters = sum(map(len, words))
    is_latin = 2 * sum(len(word) for word in words if word.isascii()) >= letters
    if is_latin and sum(word in _ENGLISH for word in words) >= _ENGLISH_SHARE * len(words):
        return None
    if is_latin and 2 * sum(word in vocabulary for word in words) > len(words):
        return None
    found = probabilities(text)
    code, probability = next(iter(found.items()))
    return NAMES[code] if probability > _MIN_ODDS * found["en"] else None


def _words(text: str) -> list[str]:
    # Not `\w`, which would break words at the vowel signs of Indian scripts and Thai.
    return re.findall(r"[^\x00-\x40\x5b-\x60\x7b-\xbf\u2000-\u2bff\U0001f000-\U0001faff]+", text.lower())


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(NAMES))
    return identifier
