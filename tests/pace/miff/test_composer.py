from itertools import pairwise

import numpy as np
import pytest

from textlapse.core.plan import Plan
from textlapse.core.relevance import Relevance
from textlapse.extract.motion import Motion
from textlapse.pace import Target, miff


def frames_of(segments, fps=30):
    plan = Plan((), segments)
    return np.round(plan.source_time(np.arange(round(plan.length_s * fps)) / fps) * fps).astype(int)


def relevant(duration_s, *spans):
    time_s = np.arange(0, duration_s, 0.1)
    return Relevance(duration_s, time_s, sum((time_s >= a) & (time_s < b) for a, b in spans) * 1.0)


def motion_of(shift_x, colour=0):
    count = len(shift_x)
    colours = np.zeros((count, 48), np.uint8) + np.reshape(colour, (-1, 1)).astype(np.uint8)
    return Motion(np.arange(count) / 30, np.c_[shift_x, np.zeros(count)], np.zeros(count), colours)


@pytest.mark.parametrize("seed", range(60))
def test_the_length_is_exact_and_hops_keep_their_bounds(seed):
    rng = np.random.default_rng(seed)
    speed, fps = np.exp(rng.uniform(0, 4.5)), rng.choice([3, 25, 30000 / 1001, 60])
    duration_s = np.exp(rng.uniform(0, 5.3)) * speed / fps
    target = Target.resolve(duration_s, speed=speed, max_speed=speed * rng.choice([1, 1.05, 1.5, 8]))
    relevance = relevant(duration_s, np.sort(rng.uniform(0, duration_s, 2)))
    motion = motion_of(rng.normal(0, 0.05, int(duration_s * 30) + 2).cumsum()) if seed % 2 else None
    segments = miff.compose(relevance, target, motion, fps=fps, spread=3)
    assert Plan((), segments).length_s == pytest.approx(target.length_s, abs=1e-6)
    assert (segments[0].start, segments[-1].end) == (0, duration_s)
    assert all(a.start < a.end == b.start < b.end for a, b in pairwise(segments))
    assert max(segment.speed for segment in segments) <= target.max_speed * (1 + 1e-9)
    hops = np.diff(frames_of(segments, fps))
    assert ((hops >= max(speed / 3, 1)) & (hops <= 3 * speed)).all()


@pytest.mark.parametrize("seed", range(20))
def test_at_a_low_speed_up_the_last_frame_is_not_in_slow_motion(seed):
    rng = np.random.default_rng(seed)
    duration_s = rng.uniform(8, 20)
    target = Target.resolve(duration_s, speed=rng.uniform(1.05, 1.6))
    segments = miff.compose(relevant(duration_s, (duration_s - 3, duration_s)), target, spread=3)
    assert min(segment.speed for segment in segments) >= 1 - 1e-9
    assert Plan((), segments).length_s == pytest.approx(target.length_s, abs=1e-6)


def test_relevant_footage_slows_through_a_ramp():
    frames = frames_of(miff.compose(relevant(120, (50, 70)), Target.resolve(120, speed=10)))
    hops = np.diff(frames)
    assert np.mean((frames >= 1500) & (frames < 2100)) > 1.8 * 20 / 120
    assert hops.max() > 10 > 6 > hops.min()
    assert np.abs(np.diff(hops)).max() <= 2


def test_a_still_camera_gets_equal_hops():
    segments = miff.compose(Relevance.even(40), Target.resolve(40, speed=8), motion_of(np.zeros(1200)))
    assert set(np.diff(frames_of(segments))) == {8}


def test_frames_are_chosen_where_the_camera_points_the_same_way():
    sway = 0.06 * np.sin(np.arange(1200) * 2 * np.pi / 17)
    frames = frames_of(miff.compose(Relevance.even(40), Target.resolve(40, speed=10), motion_of(sway)))
    assert np.abs(np.diff(sway[frames])).mean() < 0.6 * np.abs(np.diff(sway[::10])).mean()


def test_a_flash_is_stepped_over():
    colour = np.zeros(600)
    colour[299:302] = 200
    motion = motion_of(np.zeros(600), colour)
    assert not colour[frames_of(miff.compose(Relevance.even(20), Target.resolve(20, speed=10), motion))].any()


def test_a_picture_that_stays_on_screen_is_shown_once():
    def picture_at(time_s):
        frames = np.round(time_s * 30).astype(int)
        return np.where((frames >= 100) & (frames <= 108), 100, frames)

    frames = frames_of(miff.compose(Relevance.even(10), Target.resolve(10, speed=6), picture_at=picture_at))
    assert np.diff(picture_at(frames / 30)).min() > 0
