import math
from itertools import pairwise

import numpy as np
import pytest

from textlapse import InputError, Plan
from textlapse.extract.embeddings import Embeddings
from textlapse.pace import fastforward, skim, timelapse
from textlapse.pace.control import overlay
from textlapse.pace.marks import Marks
from textlapse.pace.profile import RAMP_RATIO
from textlapse.relevance import Relevance, Visit

TIME_S = np.arange(0, 600, 2.0)
VISITS = tuple(Visit(n, at_s, at_s + 20, at_s + 10, 0.9) for n, at_s in enumerate([50, 200, 400]))
RELEVANCE = Relevance(600, TIME_S, np.sin(TIME_S / 9) ** 2, ("a", "b", "c"), VISITS)
SHOTS = Embeddings(600, TIME_S, np.eye(512, dtype=np.float32)[np.arange(300) // 4])
STYLES = {
    "fastforward": fastforward.pace,
    "timelapse": lambda relevance, target: timelapse.pace(relevance, target, 30),
    "skim": lambda relevance, target: skim.pace(relevance, SHOTS, target.length_s),
}


def planned(length_s, keep=(), drop=(), avoided=(), style="fastforward", relevance=RELEVANCE, max_speed=None):
    marks = Marks.read(600, keep, drop)
    target = marks.target(length_s, None, max_speed)
    fixed = marks.fixed(target, avoided, math.inf if style == "skim" else target.max_speed)
    return Plan((), overlay(STYLES[style], relevance, target, fixed))


def played_s(plan, span):
    return np.diff(plan.output_time(span))[0]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(25))
def test_marks_hold_and_the_length_is_exact(style, seed):
    random = np.random.default_rng(seed)
    spans = np.sort(random.uniform(0, 600, 8)).reshape(4, 2)
    keep, drop, *avoided = map(tuple, random.permutation(spans))
    kept_s = keep[1] - keep[0]
    length_s = kept_s + (600 - kept_s - (drop[1] - drop[0])) * random.uniform(0.03, 0.6)

    plan = planned(length_s, [keep], [drop], avoided[: seed % 3], style)

    assert plan.length_s == pytest.approx(length_s, abs=0.001)
    assert played_s(plan, keep) == pytest.approx(kept_s)
    assert played_s(plan, drop) == pytest.approx(0, abs=1e-6)
    assert all(a.start < a.end <= b.start for a, b in pairwise(plan.segments))


def test_speed_ramps_into_and_out_of_a_kept_stretch():
    plan = planned(60, keep="5:00-5:20")
    assert plan.speed_at(plan.output_time([300.01, 319.99])).tolist() == [1, 1]
    assert all(
        max(a.speed / b.speed, b.speed / a.speed) < RAMP_RATIO + 0.01 for a, b in pairwise(plan.segments)
    )


def test_a_skim_stays_at_normal_speed():
    plan = planned(60, keep="5:00-5:20", drop="0:55-3:25", style="skim")
    assert {segment.speed for segment in plan.segments} == {1}


def test_what_is_avoided_is_hurried_even_when_nothing_else_stands_out():
    plan = planned(60, avoided=[(100, 300)], relevance=Relevance.even(600))
    hurried, rest = plan.speed_at(plan.output_time([200, 500]))
    assert (hurried, rest) == pytest.approx((80, 7), abs=0.1)


def test_avoiding_everything_still_gives_the_length():
    assert planned(60, avoided=[(0, 600)]).length_s == pytest.approx(60)


def test_keeping_one_stretch_and_dropping_the_rest_is_a_plain_trim():
    plan = planned(30, keep="1:00-1:30", drop=["0-1:00", "1:30-"])
    assert [(s.start, s.end, s.speed) for s in plan.segments] == [(60, 90, 1)]


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"keep": "1:00"}, "a start and an end"),
        ({"keep": "2:00-1:00"}, "does not run forward"),
        ({"drop": "11:00-12:00"}, "after the video ends, at 10:00"),
        ({"keep": "0-30", "drop": "20-40"}, "0:20-0:30 is in both"),
        ({"keep": "0-1:00"}, "leaves no time for the rest"),
        ({"drop": "0:30-"}, "--drop leaves 0:30"),
        ({"keep": "0-50", "max_speed": 20}, "55x, above --max-speed 20"),
    ],
)
def test_impossible_marks_are_refused(marks, message):
    with pytest.raises(InputError, match=message):
        planned(60, **marks)
