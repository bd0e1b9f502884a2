from itertools import count, islice

import cv2
import numpy as np
import pytest

from features.evaluate.measures.shaking import shaking_of
from tests.footage import filmed, shaky
from textlapse.export.steady import camera, steadied
from textlapse.video.tracking import View, link


def planes(grey):
    chroma = np.ascontiguousarray(grey[::2, ::2])
    return grey, chroma, chroma


def steady(greys):
    return [luma for luma, _, _ in steadied(map(planes, greys))]


def hand_held(frames, seed=0):
    return list(filmed(shaky(frames * 8, seed)[::8], seed))


def test_shake_is_taken_out_all_through_a_long_shot():
    before = hand_held(70)
    after = np.array(steady(before), float)
    assert len(after) == len(before)
    assert np.abs(np.diff(np.array(before, float), axis=0)).mean() > 20
    assert np.abs(np.diff(after, axis=0)).mean(axis=(1, 2)).max() < 3


def test_colour_moves_with_brightness():
    greys = hand_held(8)
    halves = (cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for grey in greys)
    for luma, chroma, _ in steadied((grey, half, half) for grey, half in zip(greys, halves, strict=True)):
        assert (
            cv2.absdiff(cv2.resize(luma, chroma.shape[::-1], interpolation=cv2.INTER_AREA), chroma).mean() < 3
        )


@pytest.mark.parametrize("seed", range(12))
def test_windows_stay_inside_the_frame_and_zoom_by_a_fifth_at_most(seed):
    random = np.random.default_rng(seed)
    moves = random.normal(0, 1, (40, 8)) * np.repeat([0.1, 0.03], [3, 5]) * random.uniform(0.01, 1.5)
    moves[:, :2] += random.normal(0, 0.05, 2)
    angle = random.uniform(0.3, 1.27)
    corner = np.array([np.cos(angle), np.sin(angle)])
    windows = camera.windows([camera.as_homography(move) for move in moves], np.empty((0, 8)), corner)
    corners = corner * [[(1, 1), (1, -1), (-1, -1), (-1, 1)]]
    for homography in map(camera.as_homography, windows):
        seen = cv2.perspectiveTransform(corners, homography)
        assert (np.abs(seen) <= corner + 3e-4).all()
        assert cv2.contourArea(seen.astype(np.float32)) >= 4 * corner.prod() / 1.2**2
        assert np.linalg.det(homography) >= 1 / 1.2**2


def test_a_tripod_is_left_alone_while_something_large_passes():
    before = list(filmed(np.zeros((30, 3))))
    for number, (grey, bus) in enumerate(
        zip(before, filmed([(-7 * n, 0, 0) for n in range(30)], 1), strict=True)
    ):
        grey[40:, 4 * number : 4 * number + 190] = bus[40:, 4 * number : 4 * number + 190]
    assert np.array_equal(steady(before), before)


def test_a_smooth_pan_is_left_alone():
    before = list(filmed([(6.5 * number, 0, 0) for number in range(20)]))
    assert np.array_equal(steady(before), before)


def test_a_tremor_costs_little_of_the_picture():
    before = list(filmed(shaky(120, size=0.1)[::8]))
    after = steady(before)
    assert 1 < np.hypot(*link(View(before[5]), View(after[5]))[0, :2]) < 1.04
    assert np.abs(np.diff(np.array(after, float), axis=0)).mean() < 1.5


def test_a_clock_in_the_corner_is_not_taken_for_a_tripod():
    before = hand_held(16)
    for grey in before:
        cv2.putText(grey, "2020-02-02 12:00", (5, 172), cv2.FONT_HERSHEY_SIMPLEX, 0.6, 255, 2)
    assert shaking_of(grey[:140] for grey in steady(before)).ratio < 0.3 * shaking_of(hand_held(16)).ratio


def test_shots_know_nothing_of_each_other():
    shots = [hand_held(12, 1), list(filmed(np.zeros((6, 3)), 2)), hand_held(1, 3), hand_held(10, 4)]
    together = steady(grey for shot in shots for grey in shot)
    assert np.array_equal(together, [grey for shot in shots for grey in steady(shot)])
    assert np.array_equal(together[12:19], shots[1] + shots[2])


def test_the_zoom_is_let_out_once_the_camera_is_put_down():
    before = list(filmed(np.r_[shaky(160)[::8], np.zeros((130, 3))]))
    after = steady(before)
    assert np.array_equal(after[-1], before[-1])
    assert np.abs(np.diff(np.array(after, float), axis=0)).mean(axis=(1, 2)).max() < 4


def test_black_bars_stay_where_they_are():
    after = np.array(steady(np.pad(grey, ((30, 30), (0, 0)), constant_values=16) for grey in hand_held(12)))
    assert (after[:, :30] == 16).all()
    assert (after[:, -30:] == 16).all()
    assert after[:, 30:-30].min() >= 60
    assert shaking_of(after[:, 30:-30]).ratio < 0.5


@pytest.mark.parametrize("shape", [(2, 2), (2, 640), (400, 4), (90, 160)])
@pytest.mark.parametrize("contrast", [0, 255])
def test_pictures_with_nothing_to_follow_pass_through(shape, contrast):
    before = (np.random.default_rng(0).random((5, *shape)) * contrast).astype(np.uint8)
    assert np.array_equal(steady(before), before)


def test_only_a_few_frames_are_held():
    taken = count()
    grey = next(filmed([(0, 0, 0)]))
    endless = (planes(grey) for _ in taken)
    assert len(list(islice(steadied(endless), 20))) == 20
    assert next(taken) < 70
