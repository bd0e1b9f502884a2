import numpy as np
import pytest
from scipy import ndimage, signal, special

from textlapse.score.locate import numerics


@pytest.mark.parametrize("shape", [(1,), (16,), (3, 500)])
def test_the_filters_agree_with_scipy(shape):
    values = np.random.default_rng(0).uniform(0, 50, shape).astype(np.float32)
    for ours, theirs in [
        (numerics.blurred(values, 4), ndimage.uniform_filter1d(values, 9, mode="constant")),
        (numerics.dilated(values, 4), ndimage.maximum_filter1d(values, 9)),
        (numerics.trailed(values, 8), signal.lfilter([1 / 8], [1, -7 / 8], values)),
        (numerics.expit(10 * (values - 25)), special.expit(10 * (values - 25))),
        (numerics.log_softmax(values), special.log_softmax(values, axis=-1)),
    ]:
        assert ours.dtype == np.float32
        assert ours == pytest.approx(theirs, abs=1e-4)
