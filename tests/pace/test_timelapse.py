from dataclasses import astuple
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import media
from textlapse.core.plan import Plan
from textlapse.core.relevance import Relevance, Visit
from textlapse.pace import Target, timelapse


def paced(duration_s, visits, fps, steps=(), **request):
    relevance = Relevance(duration_s, np.zeros(1), np.zeros(1), steps, tuple(visits))
    return Plan((), timelapse.pace(relevance, Target.resolve(duration_s, **request), fps))


def speed_at(plan, source_s):
    return float(plan.speed_at(plan.output_time(source_s)))


def highlights(count, every_s):
    return [
        Visit(n, n * every_s + 10, n * every_s + 15, n * every_s + 12.5, 1 - n / 99) for n in range(count)
    ]


def test_the_papers_rate_is_the_smaller_root():
    # 5 r + 295 / r = 100 has the roots 3.60 and 16.40. The ramps take a little of the time.
    plan = paced(300, [Visit(0, 100, 105, 102.5, 1)], fps=240, length_s=100)
    assert speed_at(plan, 20) == pytest.approx(3.6, rel=0.06)
    assert speed_at(plan, 102) * speed_at(plan, 20) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(
    ("fps", "speed"), [(12, 1), (30, 1), (50, 0.5), (59.94, 0.5), (120, 0.25), (960, 0.25)]
)
def test_with_no_single_rate_slow_motion_follows_the_frame_rate(fps, speed):
    plan = paced(600, highlights(15, 38), fps, speed=10)
    assert speed_at(plan, 12.5) == min(segment.speed for segment in plan.segments) == pytest.approx(speed)
    assert speed_at(plan, 590) > 10


def test_the_weakest_highlights_are_dropped_first():
    visits = highlights(15, 38)
    plan = paced(600, visits, 30, speed=10)
    slowed = [speed_at(plan, visit.best_s) < 1.01 for visit in visits]
    assert 5 <= sum(slowed) < 15
    assert slowed == sorted(slowed, reverse=True)


def test_every_found_step_is_slowed_however_weak():
    visits = [
        Visit(0, 0, 200, 90, 1.0),
        *(Visit(n, 200 + 40 * n, 210 + 40 * n, 205 + 40 * n, 0.1) for n in range(1, 9)),
    ]
    plan = paced(600, visits, 60, tuple("abcdefghi"), length_s=40)
    assert all(speed_at(plan, visit.best_s) < 1.01 for visit in visits)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.floats(0.3, 900),
    st.floats(1, 60),
    st.floats(1, 9),
    st.sampled_from([3, 24, 30, 60, 240]),
    st.integers(0, 12),
    st.booleans(),
)
def test_any_timelapse_is_exact_whole_and_no_slide_show(duration_s, speed, headroom, fps, count, with_text):
    random = np.random.default_rng(count)
    spans = np.sort(random.uniform(0, duration_s, 2 * count)).reshape(-1, 2).tolist()
    visits = [Visit(n, *span, random.uniform(*span), random.random()) for n, span in enumerate(spans)]
    plan = paced(duration_s, visits, fps, ("a",) * count * with_text, speed=speed, max_speed=speed * headroom)
    assert plan.length_s == pytest.approx(duration_s / speed, abs=1e-4)
    assert (plan.segments[0].start, plan.segments[-1].end) == (0, duration_s)
    assert all(left.end == right.start for left, right in pairwise(plan.segments))
    speeds = [segment.speed for segment in plan.segments]
    assert max(speeds) <= speed * headroom * (1 + 1e-9)
    assert min(speeds) * fps >= min(fps, timelapse.SLIDE_SHOW_FPS) - 1e-4


def test_slow_motion_shows_every_real_frame_evenly(tmp_path):
    plan = paced(30, [Visit(0, 10, 13, 11.5, 1)], fps=60, length_s=12)
    video = media.numbered(tmp_path / "fast.mp4", "-g 60 -preset ultrafast", seconds=30, fps=60)
    shown = media.numbers(media.pictures(media.render(video, [astuple(part) for part in plan.segments])))
    assert len(shown) == 12 * 60
    assert [shown.count(frame) for frame in range(605, 775)] == [2] * 170
