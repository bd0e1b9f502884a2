import pytest

from textlapse.core import language
from textlapse.core.transcript import Cue, other_language
from textlapse.text import parse_steps


@pytest.mark.parametrize(
    ("speech", "name"),
    [
        ("Wir schneiden jetzt die Zwiebeln", "German"),
        ("Maintenant on coupe les oignons", "French"),
        ("अब हम प्याज काटते हैं", "Hindi"),
        ("现在我们把洋葱切碎 and the 大蒜也切碎放进锅里", "Chinese"),
        *((speech, None) for speech in ("pour in vodka", "[Music]", "ok", "♪ 12:30", "")),
    ],
)
def test_the_language_of_speech(speech, name):
    assert other_language([Cue(0, 1, speech)]) == name


def test_plain_english_does_not_load_the_model():
    language._identifier.cache_clear()
    for text in ("a fountain", "a dog on a beach", "boil an egg in a pot", "Chop the onions. Fry them."):
        parse_steps(text)
    assert other_language([Cue(0, 1, "now we chop the onions")]) is None
    assert language._identifier.cache_info().misses == 0
