import numpy as np
import pytest

from features.evaluate.baselines import summaries
from features.evaluate.measures import ranking
from textlapse.core.plan import Plan, Segment
from textlapse.extract.activity import Activity
from textlapse.extract.embeddings import Embeddings


def test_average_precision_is_the_mean_precision_at_the_highlights():
    rating = np.array([1.0, 0, 1, 0])
    assert ranking.average_precision(np.array([4.0, 3, 2, 1]), rating) == pytest.approx((1 + 2 / 3) / 2)
    assert ranking.average_precision(np.zeros(4), rating) == 0.5
    assert np.isnan(ranking.average_precision(np.arange(4.0), np.zeros(4)))


def test_the_best_of_graded_ratings_are_the_highlights():
    assert np.flatnonzero(ranking.is_highlight(np.arange(20.0))).tolist() == [17, 18, 19]


def test_ndcg_gains_double_with_each_grade():
    score, rating = np.array([3.0, 2, 1]), np.array([2.0, 3, 1])
    assert ranking.ndcg(score, rating, 1) == pytest.approx(3 / 7)
    discounts = 1 / np.log([2, 3, 4])
    assert ranking.ndcg(score, rating, 5) == pytest.approx(discounts @ [3, 7, 1] / (discounts @ [7, 3, 1]))


def test_tau_is_against_each_rater_and_not_their_mean():
    rising = np.arange(5.0)
    assert ranking.kendall_tau(rising, [rising, rising, -rising]) == pytest.approx(1 / 3)


def test_importance_counts_by_time_on_screen():
    plan = Plan((), (Segment(0, 10, 10), Segment(20, 23, 1)))
    assert ranking.importance_kept(plan, np.array([0.0, 10, 20, 30]), np.array([1.0, 9, 5])) == 4


def test_the_baseline_summaries_fill_the_length_with_what_they_prefer():
    time_s = np.arange(60.0)
    embeddings = Embeddings(60.0, time_s, np.eye(10, dtype=np.float32).repeat(6, axis=0))
    lively = np.where(time_s >= 42, 1.0, 0.1) + time_s % 6 / 100
    activity = Activity(dict.fromkeys(["contrast", "sharpness", "change", "centre_change"], lively))
    assert summaries.uniform(60, 10) == (Segment(12.5, 17.5, 1), Segment(42.5, 47.5, 1))
    for segments in (
        summaries.by_importance(embeddings, lively, 13),
        summaries.by_interest(embeddings, activity, 13),
    ):
        assert segments[0].start >= 42
        assert Plan((), segments).length_s == pytest.approx(13)
