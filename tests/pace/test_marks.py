from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pytest

from textlapse import InputError, Plan, methods
from textlapse.core.relevance import Answer, Relevance, Visit
from textlapse.core.spans import total_s, without
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.converted import converted
from textlapse.networks.designs import FORMAT_VERSION
from textlapse.pace import agent, fastforward, hyperlapse, miff, skim, timelapse
from textlapse.pace.agent.policy import Policy
from textlapse.pace.marks import Marks
from textlapse.pace.marks.overlay import masked, overlay
from textlapse.pace.profile import RAMP_RATIO
from textlapse.pace.traits import Traits
from textlapse.score.vdan import VdanRelevance
from textlapse.storage import weights


def scored(duration_s, random):
    time_s = np.arange(0, duration_s, 2.0)
    spans = np.sort(random.uniform(0, duration_s, 2 * random.integers(4))).reshape(-1, 2).tolist()
    visits = tuple(
        Visit(n, start_s, end_s, (start_s + end_s) / 2, 0.9) for n, (start_s, end_s) in enumerate(spans)
    )
    score, vectors = np.sin(time_s / 9) ** 2, np.zeros((len(time_s), 256))
    return VdanRelevance(duration_s, time_s, score, ("a", "b", "c"), visits, vectors=vectors)


def shots(relevance):
    vectors = np.eye(512, dtype=np.float32)[np.arange(len(relevance.time_s)) // 4]
    return Embeddings(relevance.duration_s, relevance.time_s, vectors)


@cache
def shipped_agent():
    return Policy.of(converted(weights.load(weights.shipped("vdan-t"), "vdan-t", FORMAT_VERSION)))


TIME_S = np.arange(0, 600, 2.0)
VISITS = tuple(Visit(n, at_s, at_s + 20, at_s + 10, 0.9) for n, at_s in enumerate([50, 200, 400]))
RELEVANCE = Relevance(600, TIME_S, np.sin(TIME_S / 9) ** 2, ("a", "b", "c"), VISITS)
STYLES = {
    "fastforward": (fastforward.pace, Traits()),
    "agent": (lambda relevance, target: agent.pace(shipped_agent(), relevance, target), Traits()),
    "hyperlapse": (partial(miff.compose, fps=5, spread=hyperlapse.SPREAD), hyperlapse.TRAITS),
    "timelapse": (partial(timelapse.pace, source_fps=60), timelapse.TRAITS),
    "skim": (lambda relevance, target: skim.pace(relevance, shots(relevance), target.length_s), skim.TRAITS),
}


def planned(length_s, keep=(), drop=(), avoided=(), style="fastforward", relevance=RELEVANCE, max_speed=None):
    marks = Marks.read(relevance.duration_s, keep, drop)
    target = marks.target(length_s, None, max_speed)
    return Plan((), overlay(*STYLES[style], relevance, target, marks.avoiding(avoided)))


def played_s(plan, span):
    return np.diff(plan.output_time(span))[0]


def random_marks(duration_s, random):
    """Some keeps and drops, which may touch each other and the ends, and avoids that fall anywhere."""
    edges_s = np.unique([0, duration_s, *(duration_s * random.random(random.integers(1, 8))).round(1)])
    spans = list(pairwise(edges_s.clip(0, duration_s).tolist()))
    kinds = random.choice(["keep", "drop", "free"], len(spans))
    kinds[np.diff(edges_s).argsort()[-2:]] = random.permutation(["free", random.choice(["keep", "drop"])])
    keep, drop = (
        [span for span, own in zip(spans, kinds, strict=True) if own == kind] for kind in ("keep", "drop")
    )
    return keep, drop, [tuple(sorted(random.uniform(0, duration_s, 2))) for _ in range(random.integers(3))]


@pytest.mark.parametrize("style", methods.STYLES)
@pytest.mark.parametrize("seed", range(28))
@pytest.mark.sweep
def test_marks_hold_and_the_length_is_exact(style, seed):
    random = np.random.default_rng(seed)
    duration_s = random.uniform(20, 90)
    keep, drop, avoided = random_marks(duration_s, random)
    free_s = duration_s - total_s(keep + drop)
    speed = [1, 1.01, 1.1, 1.3, 2, 5, 30][seed % 7]
    max_speed = speed * random.choice([1, 1.5, 8])
    length_s = total_s(keep) + max(free_s / speed, min(free_s, 0.1))

    plan = planned(length_s, keep, drop, avoided, style, scored(duration_s, random), max_speed)

    assert plan.length_s == pytest.approx(length_s, abs=1e-4)
    spans = [(segment.start, segment.end) for segment in plan.segments]
    assert all(start_s < end_s for start_s, end_s in spans)
    assert all(a <= b for a, b in pairwise([0, *np.ravel(spans), duration_s]))
    slowest, fastest = {"skim": (1, 1), "timelapse": (0.25, max_speed)}.get(style, (1, max_speed))
    assert all(slowest <= segment.speed <= fastest for segment in plan.segments)
    normal = [span for span, segment in zip(spans, plan.segments, strict=True) if segment.speed == 1]
    assert total_s(without(keep, normal)) < 1e-5
    assert without(drop, spans) == without(drop, [])
    if style == "skim":
        unwanted_s = total_s(spans) - total_s(without(spans, without(avoided, keep)))
        wanted_s = total_s(without([(0, duration_s)], drop + without(avoided, keep)))
        assert unwanted_s == pytest.approx(max(length_s - wanted_s, 0), abs=1e-4)
    else:
        assert total_s(spans + drop) == pytest.approx(duration_s, abs=1e-4)


def test_speed_ramps_into_and_out_of_a_kept_stretch():
    plan = planned(60, keep="5:00-5:20")
    assert plan.speed_at(plan.output_time([300.01, 319.99])).tolist() == [1, 1]
    assert all(
        max(a.speed / b.speed, b.speed / a.speed) < RAMP_RATIO + 0.01 for a, b in pairwise(plan.segments)
    )


def test_a_skim_stays_at_normal_speed():
    plan = planned(60, keep="5:00-5:20", drop="0:55-3:25", style="skim")
    assert {segment.speed for segment in plan.segments} == {1}


@pytest.mark.parametrize("seed", range(10))
def test_a_skim_with_marks_cuts_a_word_only_where_the_user_did(seed):
    random = np.random.default_rng(seed)
    edges_s = np.cumsum(random.uniform(0.15, 0.5, 1700)).round(2).tolist()
    words = [(a, b - 0.1 * (n % 4 == 0)) for n, (a, b) in enumerate(pairwise(edges_s))]
    keep, drop, avoided = random.uniform(0, 100, (3, 1)) + np.array([(0, 20), (150, 250), (380, 450)])
    marks = Marks.read(600, [keep], [drop])

    def style(relevance, target):
        return skim.pace(relevance, shots(relevance), target.length_s, words)

    target = marks.target(300, None, None)
    plan = Plan((), overlay(style, skim.TRAITS, RELEVANCE, target, marks.avoiding([tuple(avoided)]), words))

    assert plan.length_s == pytest.approx(300, abs=1e-4)
    assert [played_s(plan, keep), played_s(plan, drop)] == pytest.approx([20, 0], abs=1e-6)
    cuts_s = np.ravel([(segment.start, segment.end) for segment in plan.segments])
    cuts_s = cuts_s[np.abs(cuts_s[:, None] - [*keep, *drop]).min(axis=1) > 0.01]
    assert not [at_s for at_s in cuts_s for start_s, end_s in words if start_s + 0.006 < at_s < end_s - 0.006]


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
    "keep",
    [
        "1:00-1:30",
        "60 \N{EM DASH} 90s",
        (60, 90),
        [60, 90],
        [("1m", 90)],
        ("60-70", "70-90"),
    ],
)
def test_a_stretch_may_be_written_in_many_ways(keep):
    marks = Marks.read(600, keep, ["-0:10", "9:00-"])
    assert (marks.keep, marks.drop) == ([(60, 90)], [(0, 10), (540, 600)])


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"keep": "1:00"}, "a start and an end"),
        ({"keep": ["1:00", "1:30"]}, "a start and an end"),
        ({"keep": "1:00-1:10,2:00-2:10"}, "a start and an end"),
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


@pytest.mark.parametrize(
    ("dropped", "confidence", "candidates"),
    [
        ([(0, 10)], 0.8, [(58, 62), (208, 212), (500, 504)]),
        ([(61, 100), (490, 503)], 0.8, [(59, 61), (208, 212)]),
        ([(40, 80)], 0.4, [(200, 220), (500, 504)]),
        ([(40, 300)], 0, [(500, 504)]),
    ],
)
def test_an_answer_says_nothing_of_a_dropped_stretch(dropped, confidence, candidates):
    visits = Visit(0, 50, 70, 60, 0.9, primary=True), Visit(0, 200, 220, 210, 0.5)
    answers = (Answer(0.8, ((58, 62), (208, 212), (500, 504))),)
    relevance = replace(RELEVANCE, steps=("a",), visits=visits, answers=answers)
    assert masked(relevance, dropped).answers == (Answer(confidence, tuple(candidates)),)
