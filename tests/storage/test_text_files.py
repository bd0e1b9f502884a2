from pathlib import Path

import pytest

from textlapse.errors import InputError
from textlapse.storage.text_files import WESTERN, decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Le café est très chaud, mais la crème brûlée est déjà prête.", "mac-roman"),
        ("Die Zwiebeln schälen und würfeln, dann in heißem Öl dünsten.", "mac-roman"),
        ("Añade el jamón y después déjalo reposar un día más.", "mac-roman"),
        ("Pokrój cebulę w kostkę i podsmaż ją na maśle, aż się zeszkli.", "cp1250"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy a šel domů.", "cp1250"),
        ("Нарежьте лук и чеснок, потом обжарьте.", "cp1251"),
    ],
)
def test_subtitles_in_other_languages_keep_their_code_page(text, encoding):
    assert decode(text.encode(encoding), Path("talk.srt")) == text


WORDS = (
    *("sauté", "crème fraîche", "jalapeño", "don\u2019t", "180°C", "“hot”", "5\u201310", "wait…"),
    *("stir — then", "stir—then", "à la mode", "smørrebrød", "Éclair", "€5", "São Paulo"),
)
# In Mac Roman, one of these alone passes for Windows-1252.
LONE_DIAERESES = ("Zoë", "naïve", "rösti")


def steps(words):
    return f"1. Add the {words} to the pan\n2. Chop the onions\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "words", [*WORDS, *LONE_DIAERESES, "Ø8 hole", "rock\u2018n\u2019roll", "cool—slowly—on", "¼C", "5µm"]
)
def test_windows_text_is_read_right(words, line_end):
    data = steps(words).replace("\n", line_end).encode("cp1252")
    assert decode(data, Path("steps.txt"), WESTERN) == steps(words)


def test_windows_bullets_are_read_right():
    assert decode("• Chop\n• Fry".encode("cp1252"), Path("steps.txt"), WESTERN) == "• Chop\n• Fry"


@pytest.mark.parametrize("words", WORDS)
def test_mac_roman_is_read_right_or_refused(words):
    try:
        result = decode(steps(words).encode("mac-roman"), Path("steps.txt"), WESTERN)
    except InputError as error:
        result = str(error)
    assert result == steps(words) or "Save it as UTF-8" in result
