from pathlib import Path

import pytest

from textlapse.storage.text_files import decode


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
