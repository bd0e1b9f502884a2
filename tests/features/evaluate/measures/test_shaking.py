import numpy as np
import pytest

from features.evaluate.measures.shaking import Shaking, shaking, shaking_of
from tests.footage import SIZE, filmed, write


def test_the_ratio_is_the_centres_movement_over_half_the_diagonal(tmp_path):
    video = write(tmp_path / "jolts.mp4", filmed([(0, 0, 0), (6, 8, 0)] * 3))
    measured = shaking(video)
    assert measured.ratio == pytest.approx(100 * 10 / (np.hypot(*SIZE) / 2), rel=0.03)
    assert measured.failed == 0


def test_a_pair_with_no_homography_counts_as_fifty():
    grey = next(filmed([(0, 0, 0)]))
    assert shaking_of([grey, grey, grey * 0]) == Shaking(pytest.approx(25), 0.5)
