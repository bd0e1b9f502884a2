import numpy as np
import pytest

from features.evaluate.measures import placing
from textlapse.core.plan import Plan, Segment, Step

SEGMENTS = (Segment(0, 10, 1), Segment(10, 100, 10))


def test_a_steps_middle_is_in_output_time():
    plan = Plan((), SEGMENTS)
    # These play for 4 s and 2 s, and then for 1 s and 5 s.
    assert placing.middle_s(plan, [(0, 4), (50, 70)]) == pytest.approx(3)
    assert placing.middle_s(plan, [(0, 1), (40, 90)]) == pytest.approx(60)


def test_each_kind_of_answer_is_counted():
    steps = (
        Step("right", True, ((2, 4),), 0.9, ((2, 4),)),
        Step("misplaced", True, ((20, 40),), 0.6, ((29, 31), (37, 39))),
        Step("missed", False, (), 0.0, ((48, 51),)),
        Step("invented", True, ((70, 80),), 0.6, ((74, 76),)),
        Step("absent", False, (), 0.0),
    )
    counts = placing.counts(Plan((), SEGMENTS, steps), [[(0, 5)], [(35, 45)], [(50, 60)], [], []])
    expected = {"present": 3, "found": 2, "placed_right": 1, "absent": 2, "wrongly_found": 1}
    expected |= {"among_candidates": 2, "answered": 3, "confidence": 2.1, "excess_1": 1.2, "excess_3": -0.1}
    assert {name: counts[name] for name in expected} == pytest.approx(expected)
    assert placing.largest_gap(counts) == pytest.approx(0.6)


def test_a_scorer_that_cannot_say_how_sure_it_is_gets_no_calibration():
    counts = placing.counts(Plan((), SEGMENTS, (Step("a", True, ((2, 4),)),)), [[(0, 5)]])
    assert counts["placed_right"] == 1
    assert not counts.keys() & {"confidence", "among_candidates"}


def test_a_text_that_is_all_absent_counts_as_no_answer_and_not_as_an_empty_cell():
    counts = placing.counts(Plan((), SEGMENTS, (Step("a", True, ((2, 4),), 0.9, ((2, 4),)),)), [[]])
    assert [counts[name] for name in ("wrongly_found", "answered", "among_candidates")] == [1, 0, 0]


def test_a_nearly_empty_bin_does_not_decide_the_largest_gap():
    totals = {f"answered_{n}": count for n, count in enumerate([1, 0, 50, 50])}
    totals |= {f"excess_{n}": excess for n, excess in enumerate([0.45, 0, -4, 1])}
    assert placing.largest_gap(totals) == pytest.approx(0.08)


@pytest.mark.parametrize(("count", "reaching"), [(20, 17), (10, 9), (1, 1)])
def test_a_threshold_finds_no_more_than_it_must(count, reaching):
    own = np.random.default_rng(0).random(count)
    assert np.sum(own >= placing.threshold_for(own, 0.85)) == reaching
