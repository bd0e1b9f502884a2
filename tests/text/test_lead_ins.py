import pytest

from textlapse.text.lead_ins import without_lead_in


@pytest.mark.parametrize(
    "step",
    [
        "dogs",
        "dogs.",
        "some dogs",
        "I can see some dogs",
        "I can see some dogs.",
        "There are dogs!",
        "Please show me the parts with dogs",
        "show me only the bits where there are some dogs",
        "I\N{RIGHT SINGLE QUOTATION MARK}d like to see footage of dogs",
    ],
)
def test_every_way_to_ask_for_a_subject_gives_the_subject(step):
    assert without_lead_in(step) == "dogs"


@pytest.mark.parametrize(
    "step",
    [
        "Show the layers panel and hide it again.",
        "Find the seam and press it flat.",
        "Some of the dough goes on top.",
        "A shot of espresso goes in the glass.",
        "Stir until you can see the bottom.",
        "I seed the peppers",
        "Show me",
        "?",
    ],
)
def test_an_instruction_is_left_alone(step):
    assert without_lead_in(step) == step
