from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textlapse import InputError, Plan
from textlapse.core.relevance import Relevance, Visit
from textlapse.pace import Target
from textlapse.pace.fastforward import pace
from textlapse.pace.profile import RAMP_RATIO


def paced(duration_s, visits, **request):
    relevance = Relevance(duration_s, np.zeros(1), np.zeros(1), ("a step",) * len(visits), tuple(visits))
    return Plan((), pace(relevance, Target.resolve(duration_s, **request)))


def played_s(plan, start_s, end_s):
    return np.diff(plan.output_time([start_s, end_s]))[0]


def followable_s(plan, start_s, end_s):
    """The longest stretch of output, from inside a span, at no more than 2x."""
    output_s = np.arange(*plan.output_time([start_s, end_s]), 0.005)
    slow = "".join("#" if speed <= 2 else " " for speed in plan.speed_at(output_s))
    return 0.005 * max(map(len, slow.split()), default=0)


@st.composite
def requests(draw):
    duration_s = draw(st.floats(0.05, 4000))
    shares = draw(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), max_size=12))
    edges = sorted(duration_s * share for pair in shares for share in pair)
    visits = [
        Visit(draw(st.integers(0, 4)), start, end, draw(st.floats(start, end)), draw(st.floats(0, 1)))
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    speed = draw(st.floats(1, 500))
    return duration_s, visits, speed, speed * draw(st.floats(1, 20))


@given(requests())
@settings(max_examples=150, derandomize=True, deadline=None)
def test_any_plan_is_exact_whole_in_order_bounded_and_ramped(request):
    duration_s, visits, speed, max_speed = request
    plan = paced(duration_s, visits, speed=speed, max_speed=max_speed)

    assert plan.length_s == pytest.approx(duration_s / speed, abs=0.001)
    assert (plan.segments[0].start, plan.segments[-1].end) == (0, duration_s)
    assert all(s.start < s.end and 1 <= s.speed <= max_speed for s in plan.segments)
    for before, after in pairwise(plan.segments):
        assert before.end == after.start
        assert max(before.speed / after.speed, after.speed / before.speed) < RAMP_RATIO + 1e-3


def test_every_step_can_be_followed_however_doubtful_or_long():
    visits = [Visit(n, 60 * n + 5, 60 * n + 10 + 5 * n, 60 * n + 7, 1 - n / 10) for n in range(10)]
    plan = paced(600, visits, length_s=30)
    assert all(followable_s(plan, visit.start_s, visit.end_s) >= 2 for visit in visits)


def test_the_rest_of_a_step_is_faster_than_its_moment_and_slower_than_the_gaps():
    plan = paced(600, [Visit(0, 100, 150, 120, 1.0)], length_s=20)
    moment, rest, gap = plan.speed_at(plan.output_time([120, 145, 400]))
    assert moment == 1
    assert 2 < rest < 30
    assert gap == pytest.approx(240)


def test_a_step_that_keeps_coming_back_slows_each_time_without_crowding_out_another():
    returns = [Visit(0, start, start + 10, start + 5, 0.9) for start in range(0, 500, 50)]
    plan = paced(600, [*returns, Visit(1, 550, 560, 555, 0.5)], length_s=20)
    assert all(played_s(plan, visit.start_s, visit.end_s) > 2 * 10 / 30 for visit in returns)
    assert followable_s(plan, 550, 560) >= 2


def test_time_that_the_steps_cannot_use_goes_evenly_to_the_rest():
    plan = paced(100, [Visit(0, 40, 50, 45, 1.0)], speed=2)
    before, during, after = plan.speed_at(plan.output_time([10, 45, 90]))
    assert during == 1
    assert before == after == pytest.approx(2.25, abs=0.02)


def test_with_nothing_found_the_speed_is_even():
    assert [segment.speed for segment in paced(600, [], length_s=40).segments] == [15]


def test_a_day_with_two_thousand_steps_is_exact():
    visits = [Visit(n, 43 * n, 43 * n + 20, 43 * n + 9, 0.8) for n in range(2000)]
    assert paced(86400, visits, length_s=7200).length_s == pytest.approx(7200, abs=0.001)


def test_the_default_top_speed_grows_with_the_speed_up():
    assert Target.resolve(600, speed=10) == Target(60, 80)
    assert Target.resolve(600, length_s=20) == Target(20, 240)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"length_s": 61}, r"\(1:01\) is longer than the video \(1:00\)"),
        ({"speed": 30, "max_speed": 25}, "30x, above --max-speed 25"),
        ({"speed": 0.5}, "from 1 up"),
        ({"speed": float("nan")}, "from 1 up"),
        ({"length_s": 0}, "above zero"),
        ({"length_s": 5, "speed": 2}, "not both"),
        ({}, "either --length"),
    ],
)
def test_impossible_requests_are_refused(request_, message):
    with pytest.raises(InputError, match=message):
        Target.resolve(60, **request_)


def test_with_no_text_only_the_best_highlights_slow():
    visits = tuple(Visit(n, 30 * n, 30 * n + 8, 30 * n + 4, 0.7 + n / 400) for n in range(120))
    relevance = Relevance(3600, np.zeros(1), np.zeros(1), visits=visits)
    plan = Plan((), pace(relevance, Target.resolve(3600, length_s=60)))
    watchable = [visit.step for visit in visits if followable_s(plan, visit.start_s, visit.end_s) >= 1.5]
    assert watchable == list(range(108, 120))
