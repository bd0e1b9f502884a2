import pytest

from features.evaluate.measures.following import gap_closed, measure, overall_performance
from textlapse import Plan, Segment

SPANS = [(20, 40), (30, 50)]


def test_an_even_speed_closes_nothing():
    row = measure(Plan((), (Segment(0, 100, 10),)), SPANS, 100, max_speed=20)
    assert (row.on_topic, row.uniform, row.ceiling) == pytest.approx((0.3, 0.3, 0.65))
    assert (row.spans, row.slowed, row.watchable) == (2, 0, 0)
    assert row.f1 == pytest.approx(2 * 90 / (300 + 900))
    assert gap_closed([row]) == pytest.approx(0)


def test_all_spare_time_in_one_span_closes_the_gap_but_slows_only_that_span():
    plan = Plan((), (Segment(0, 20, 20), Segment(20, 30, 10 / 5.5), Segment(30, 100, 20)))
    row = measure(plan, SPANS, 100, max_speed=20)
    assert gap_closed([row]) == pytest.approx(1)
    assert (row.slowed, row.watchable, row.output_speed) == (1, 1, pytest.approx(10))


def test_overall_performance_gives_the_published_cell():
    assert overall_performance(0.1786, 11.68, 12) == pytest.approx(0.3006, abs=1e-4)
