from itertools import pairwise

import numpy as np
import pytest

from textlapse.pace.skim.pauses import between_words


@pytest.mark.parametrize("seed", range(20))
def test_no_cut_stays_inside_a_word_of_running_speech(seed):
    random = np.random.default_rng(seed)
    words = list(pairwise(np.cumsum(random.uniform(0.12, 0.6, 400)).tolist()))
    parts = [(at + random.random(), at + 3 + 3 * random.random()) for at in range(5, 100, 19)]
    moved = between_words(parts, words, 120, 2)
    assert np.diff(moved).sum() == pytest.approx(np.diff(parts).sum(), abs=1e-4)
    assert np.diff(moved).min() >= 2
    assert np.abs(np.subtract(moved, parts)).max() < 1
    assert np.abs(np.ravel(moved)[:, None] - np.ravel(words)).min(axis=1).max() < 0.0051


def test_parts_stay_apart_and_inside_the_recording():
    assert between_words([(0, 2), (2.1, 4.1)], [(1.5, 2.6)], 4.1, 2) == [(0, 2), (2.1, 4.1)]
    assert between_words([(1, 3)], [(2.5, 3.2)], 3.1, 2) == [(0.5, 2.5)]


def test_a_part_gives_up_a_word_rather_than_grow_into_what_is_avoided():
    parts, words = [(10, 20), (30, 40)], [(19.2, 20.1)]
    assert between_words(parts, words, 50, 1)[0][1] == pytest.approx(20.1)
    moved = between_words(parts, words, 50, 1, avoided=[(20, 25)])
    assert moved[0][1] == pytest.approx(19.2)
    assert sum(end_s - start_s for start_s, end_s in moved) == pytest.approx(20)


@pytest.mark.parametrize("seed", range(10))
def test_one_long_part_reaches_a_far_pause(seed):
    random = np.random.default_rng(seed)
    edges_s = np.cumsum(random.uniform(0.2, 0.7, 200)).tolist()
    words = [(start_s, end_s) for start_s, end_s in pairwise(edges_s) if not 13 < start_s < 14.5]
    (moved,) = between_words([(10, 35)], words, 80, 2)
    assert moved[1] - moved[0] == pytest.approx(25, abs=1e-4)
    assert not [at_s for at_s in moved for start_s, end_s in words if start_s + 0.006 < at_s < end_s - 0.006]
