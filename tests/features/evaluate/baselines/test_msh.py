import numpy as np
import pytest

from features.evaluate.baselines import msh
from tests.pace.miff.test_composer import frames_of, motion_of


def chosen(shift_x, speed):
    return frames_of(msh.pace(motion_of(shift_x), len(shift_x) / 30, speed, fps=30, size=(1920, 1080)))


@pytest.mark.parametrize("speed", [2, 8, 40])
def test_a_still_camera_is_sampled_at_the_target_speed(speed):
    frames = chosen(np.zeros(10 * speed + 1), speed)
    assert set(np.diff(frames)) == {speed}
    assert frames[0] < 4
    assert frames[-1] > 10 * speed - 4


def test_hops_follow_the_beat_of_a_sway_whatever_that_does_to_the_length():
    frames = chosen(0.5 * np.sin(np.arange(901) * 2 * np.pi / 9), 8)
    assert set(np.diff(frames)) == {9}
