import numpy as np
import pytest

from tests.footage import SIZE, filmed, shaky, write
from textlapse.extract.motion import Motion, measure_motion
from textlapse.video import probe, tracking

HALF_DIAGONAL_PX = np.hypot(*SIZE) / 2


def test_the_shift_is_the_cameras_and_comes_from_the_cache_next_time(tmp_path, monkeypatch):
    poses = shaky(60) * (1, 1, 0) + np.arange(60)[:, None] * (1.5, 0, 0)
    source = probe(write(tmp_path / "pan.mp4", filmed(poses)))
    motion = measure_motion(source)
    true_px = poses[0, :2] - poses[np.round(motion.time_s * 30).astype(int), :2]
    assert motion.shift * HALF_DIAGONAL_PX == pytest.approx(true_px, abs=1)

    monkeypatch.delattr(tracking, "step")
    assert np.array_equal(measure_motion(source).shift, motion.shift)


def test_only_a_camera_that_comes_closer_travels():
    (grey, turned), closer = filmed([(0, 0, 0), (4, 2, 1)]), np.diag([0.97, 0.97, 1])
    nearer = tracking.looked_through(grey, closer)
    assert tracking.step(grey, turned, 80)[2] < 0.002 < 0.01 < tracking.step(grey, nearer, 80)[2]
    assert tracking.step(grey, grey, 80) == tracking.step(grey * 0, grey, 80) == (0, 0, 0)


def test_videos_join_end_to_end():
    part = Motion(np.array([0, 1.0]), np.array([[0, 0], [2, 4.0]]), np.array([0, 1.0]), np.array([[1], [2]]))
    joined = Motion.join([part, part], [0, 1.5]).at(np.array([0.25, 1.2, 2.25]))
    assert joined.shift.tolist() == [[0.5, 1], [2, 4], [3.5, 7]]
    assert joined.travel.tolist() == [0.25, 1, 1.75]
    assert joined.colours.tolist() == [[1], [2], [2]]
