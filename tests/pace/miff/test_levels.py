import numpy as np
import pytest

from textlapse.pace.miff import levels, rates, runs


def score_with(*stretches, frames=6000):
    score = np.zeros(frames)
    for start, end, value in stretches:
        score[start:end] = value
    return score


def test_stronger_stretches_get_higher_levels():
    level = levels(score_with((1000, 2000, 0.55), (4000, 4600, 1.0)))
    assert [(start, end) for start, end, _ in runs(level)] == [
        *[(0, 1000), (1000, 2000), (2000, 4000), (4000, 4600), (4600, 6000)]
    ]
    assert 0 == level[0] < level[1500] < level[4300]


@pytest.mark.parametrize("score", [np.zeros(500), np.full(500, 0.3), np.ones(1)])
def test_a_flat_score_has_nothing_relevant(score):
    assert not levels(score).any()


def test_short_gaps_are_joined_and_short_runs_dropped():
    level = levels(score_with((20, 600, 1), (700, 1200, 1), (3000, 3060, 1)))
    assert [(start, end) for start, end, number in runs(level) if number] == [(0, 1200)]


def test_rates_are_the_least_of_the_papers_objective():
    fast, slow = rates(np.repeat([0, 1], [800, 200]), 10)
    tried = np.linspace(2.01, 10, 4000)
    objective = 2 * (tried - 2) + 0.8 * (0.8 / (0.1 - 0.2 / tried) - tried)
    assert slow == pytest.approx(tried[objective.argmin()], abs=0.01)
    assert 800 / fast + 200 / slow == pytest.approx(100)


@pytest.mark.parametrize("seed", range(30))
def test_rates_give_the_length_and_keep_their_order_and_bounds(seed):
    rng = np.random.default_rng(seed)
    level = np.repeat(rng.integers(0, 5, 6), rng.integers(1, 3000, 6))
    speed = rng.uniform(1, 40)
    slowest, fastest = rng.uniform(1, speed), speed * rng.uniform(1, 4)
    rate = rates(level, speed, slowest=slowest, fastest=fastest)
    assert (1 / rate[level]).sum() == pytest.approx(len(level) / speed)
    used = rate[np.unique(level)]
    assert (np.diff([fastest, *used, slowest]) < 1e-9).all()
