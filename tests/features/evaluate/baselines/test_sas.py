import numpy as np
import pytest

from features.evaluate.baselines import sas
from textlapse.core.relevance import Relevance
from textlapse.extract.embeddings import Embeddings
from textlapse.pace import Target


def kept_s(seconds, version):
    time_s = np.arange(float(seconds))
    vectors = np.random.default_rng(0).normal(size=(seconds, 40)).cumsum(axis=0)
    relevance = Relevance(seconds, time_s, np.where((time_s >= 40) & (time_s < 60), 0.9, 0.1))
    return sas.sample(
        Embeddings(seconds, time_s, vectors), relevance, Target(seconds / 10, 25), version=version
    )


def test_sas_keeps_its_quota_and_most_densely_where_it_matters():
    kept = kept_s(120, 1)
    assert len(kept) == pytest.approx(360, rel=0.03)
    assert np.mean((kept >= 40) & (kept < 60)) > 2 * 20 / 120


def test_the_second_version_bridges_the_joins_between_segments():
    first, second = kept_s(120, 1), kept_s(120, 2)
    assert set(first) <= set(second)
    assert np.diff(second).max() * sas.FPS < sas.LONGEST_GAP


def test_one_sample_is_enough():
    assert 1 <= len(kept_s(1, 2)) <= 3
