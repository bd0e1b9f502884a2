from dataclasses import replace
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
    assert summary((Segment(0, 12, 1),), Step(" " * 90, False)).splitlines()[:3] == [
        "Wrote b.mp4: 0:12 from 0:00-0:12.",
        "",
        "Nothing in the result matches the text.",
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


SURE = Step("Chop.", True, ((10, 20),), 0.7, ((12, 16), (40, 44)))
MISSING = Step("Preheat.", False, (), 0, ((0, 4),))
UNSURE = Step("Fry.", True, ((30, 40),), 0.699, ((32, 36), (50, 54), (2, 6)))
EVEN = (Segment(0, 60, 5),)


def test_each_step_has_its_verdict_in_the_texts_order():
    assert summary(EVEN, SURE, MISSING, UNSURE, Step("Serve.", True, ((55, 60),))).splitlines()[2:] == [
        "Steps found: 3 of 4 (1 unsure)",
        "  Sure       1. Chop.",
        "                0:10-0:20; at 0:02 in the result",
        "  Not found  2. Preheat.",
        "  Unsure     3. Fry.",
        "                0:30-0:40; at 0:06 in the result",
        "                69% likely at 0:32-0:36; else 0:50-0:54 or 0:02-0:06",
        "  Found      4. Serve.",
        "                0:55-1:00; at 0:11 in the result",
    ]


def test_an_unsure_step_may_have_no_other_candidate_or_none_at_all():
    assert summary(EVEN, replace(UNSURE, candidates=((32, 36),))).endswith(" 69% likely at 0:32-0:36")
    assert summary(EVEN, replace(UNSURE, candidates=())).endswith(" 69% likely")


def test_candidates_are_named_with_their_files_own_times():
    fingerprints = Fingerprint("a.mp4", "", 45), Fingerprint("b.mp4", "", 15)
    plan = Plan(("a.mp4", "b.mp4"), EVEN, (UNSURE,), fingerprints=fingerprints)
    assert "0:50-0:54 is b.mp4 0:05-0:09" in summarise(plan, Path("c.mp4"))


def test_a_text_that_does_not_fit_is_called_that_first():
    plan = Plan(("a.mp4",), EVEN, (MISSING, UNSURE), fits=False)
    assert summarise(plan, Path("b.mp4")).startswith("The text does not fit the video.")
    assert "fit" not in summarise(replace(plan, fits=True), Path("b.mp4"))


def test_the_summary_is_short_for_no_text_and_for_a_long_one():
    assert summary(EVEN) == "Wrote b.mp4: 1:00 into 0:12 (5x)."
    lines = summary(EVEN, *[SURE, MISSING, UNSURE, replace(SURE, text="Stir. " * 99)] * 500).splitlines()
    assert len(lines) < 20
    assert max(map(len, lines)) <= 88
    assert lines[2] == "Steps found: 1,500 of 2,000 (500 unsure)"
    assert lines[-2:] == [
        "  Unsure: 7, 11, 15, 19, 23, 27, 31, 35, 39, 43 and 489 more",
        "  Not found: 6, 10, 14, 18, 22, 26, 30, 34, 38, 42 and 489 more",
    ]
