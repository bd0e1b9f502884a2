from pathlib import Path

from textlapse import Plan, Segment, Step
from textlapse.summary import summarise


def summary(segments, *steps):
    return summarise(Plan((Path("a.mp4"),), segments, steps), Path("b.mp4"))


def test_a_step_is_placed_where_it_first_plays_or_said_to_be_cut_out():
    steps = Step("Chop.", True, ((12, 14),)), Step("Fry.", True, ((15, 18), (40, 50)))
    text = summary((Segment(0, 10, 5), Segment(20, 60, 4)), *steps)
    assert "0:12-0:14; cut out of the result" in text
    assert "0:15-0:18, 0:40-0:50; at 0:07 in the result" in text


def test_an_opening_excerpt_is_not_taken_for_the_whole_video():
    assert summary((Segment(0, 12, 1),), Step(" " * 90, False)).splitlines()[:2] == [
        "Wrote b.mp4: 0:12 from 0:00-0:12.",
        "Nothing in the video matches the text.",
    ]
