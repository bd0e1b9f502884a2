import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textlapse.text import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Add 1.5 tbsp. oil and wait approx. 5 min. before serving."],
        ["Add 2 tbsp. Dijon mustard, e.g. Maille."],
        ["Dr. J. Smith walks to St. Paul's at 9 a.m. with a dog."],
        ["Cook for 5 min.", "Drain well!", "Is it soft?"],
        ["Measure 2 tbsp.", "Stir it in."],
        ["Heat to 180 C.", "Two trays go in."],
        ["person opens a door.", "person sits down."],
        ['Say "done."', "Serve. 🎉"],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_long_sentence_is_divided_at_a_clause():
    clause = "stir the onions and the garlic in the pan with a wooden spoon " * 3
    assert sentences(f"{clause}well, then {clause}again") == [f"{clause}well,", f"then {clause}again"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["stir ", "and ", "it, ", "1", "é", "x", "Go. "]), max_size=400).map("".join))
def test_nothing_is_lost_and_nothing_is_long(step):
    parts = sentences(step)
    assert "".join(parts).replace(" ", "") == step.replace(" ", "")
    assert all(0 < len(part.split()) <= 75 and sum(map(str.isdigit, part)) <= 75 for part in parts)
