from pathlib import Path

from textlapse import Plan, Segment, Step
from textlapse.cli.summary import summarise
from textlapse.core.plan import Fingerprint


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


def test_several_files_are_named_with_their_own_times():
    sources = tuple(map(Path, ["card/100/a.mp4", "card/101/a.mp4", "card/101/b.mp4"]))
    fingerprints = tuple(Fingerprint(source.name, "", 10) for source in sources)
    step = Step("Fry.", True, ((2, 10), (18, 23), (29, 30)))
    plan = Plan(sources, (Segment(0, 30, 3),), (step,), fingerprints=fingerprints)
    assert [line.strip() for line in summarise(plan, Path("b.mp4")).splitlines()[-3:]] == [
        "0:02-0:10 is 100/a.mp4 0:02-0:10",
        "0:18-0:23 is 101/a.mp4 0:08 to b.mp4 0:03",
        "0:29-0:30 is b.mp4 0:09-0:10",
    ]
