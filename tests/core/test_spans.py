import numpy as np
import pytest

from textlapse.core.spans import runs, without


@pytest.mark.parametrize("seed", range(30))
def test_removing_spans_is_the_difference_of_sets(seed):
    spans, removed = np.sort(np.random.default_rng(seed).integers(0, 40, (2, 4, 2))).tolist()

    def seconds(spans):
        return {second for start, end in spans for second in range(start, end)}

    left = without(map(tuple, spans), map(tuple, removed))
    assert seconds(left) == seconds(spans) - seconds(removed)
    assert (np.diff(np.ravel(left)) > 0).all()


@pytest.mark.parametrize("seed", range(30))
def test_runs_cover_a_mask_exactly_and_never_touch(seed):
    mask = np.random.default_rng(seed).random(seed) < 0.5
    found = runs(mask)
    assert [n for start, stop in found for n in range(start, stop)] == np.flatnonzero(mask).tolist()
    assert (np.diff(found.ravel()) > 0).all()
