import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from textlapse.extract.clip.model import ARCHITECTURE, MODEL
from textlapse.extract.clip.tokenizer import ClipTokenizer

pytestmark = pytest.mark.model

WORDS = "Sauté it's WE’LL 1½ 180°C &amp; &lt;3 ﬁnely Ã© ＡＢＣ 日本語 👩‍🍳 ... 'd".split()  # noqa: RUF001, SIM905
SPACES = [" ", "", "\n", "\t", "\u00a0", "\r\n", "\u200b", "\x1c"]


@pytest.fixture(scope="module")
def tokenizers():
    import open_clip

    return ClipTokenizer(*MODEL.files("tokenizer.json")), open_clip.get_tokenizer(ARCHITECTURE)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.text(st.characters(min_codepoint=32, max_codepoint=126))
    | st.text(st.characters(exclude_categories=["Cn"]))
    | st.lists(st.sampled_from(WORDS + SPACES)).map("".join)
)
@example("")
@example("Whisk the eggs, then fold in the flour. " * 20)
@example("salt &amp;amp; pepper")
def test_the_ids_are_open_clips(tokenizers, text):
    ours, theirs = tokenizers
    ids = ours(text)
    assert ids + [0] * (77 - len(ids)) == theirs(text)[0].tolist()


def test_a_marker_in_the_text_is_only_text(tokenizers):
    ours, theirs = tokenizers
    assert ours("a <end_of_text> cat").count(theirs.eot_token_id) == 1
