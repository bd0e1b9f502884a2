import numpy as np
import pandas as pd
import pytest
from scipy import stats

from features.evaluate.statistics import Measure, summarise

PLAIN = Measure("score", "Score", scale=1)


def rows_of(**methods):
    tables = [pd.DataFrame(columns).assign(method=name) for name, columns in methods.items()]
    return pd.concat(tables).reset_index(names="video").assign(benchmark="b")


def figures(rows, measure=PLAIN):
    return summarise(rows, [measure], "uniform", 10_000, 0).set_index("method")


@pytest.mark.parametrize("seed", range(3))
def test_interval_and_test_agree_with_students_on_normal_scores(seed):
    random = np.random.default_rng(seed)
    floor = random.normal(0, 3, 200)
    better = floor + random.normal(0.1, 1, 200)
    # The pairs must be matched by video, not by position.
    result = figures(rows_of(uniform={"score": floor}, ours={"score": better}).sample(frac=1, random_state=1))
    assert result.p_value["ours"] == pytest.approx(stats.ttest_rel(better, floor).pvalue, abs=0.02)
    interval = stats.ttest_1samp(better, 0).confidence_interval()
    assert (result.low["ours"], result.high["ours"]) == pytest.approx(interval, abs=0.03)


def test_a_ratio_is_of_the_means():
    rows = rows_of(ours={"hits": [1, 0], "tries": [1, 9]})
    assert figures(rows, Measure("rate", "Rate", lambda m: m["hits"] / m["tries"])).value["ours"] == 10


def test_a_method_equal_to_the_baseline_is_not_significant():
    same = {"score": [0.1, 0.5, 0.3]}
    assert figures(rows_of(uniform=same, ours=same)).p_value["ours"] == 1


def test_empty_cells_are_left_out_and_one_video_gets_no_interval():
    result = figures(rows_of(uniform={"score": [np.nan]}, some={"score": [2, np.nan, 4]}, one={"score": [1]}))
    assert result.value.to_dict() == {"some": 3, "one": 1}
    assert result.loc["one", ["low", "high", "p_value"]].isna().all()


def test_another_method_moves_no_figure():
    two = {"uniform": {"score": [1, 2, 4, 8]}, "ours": {"score": [2, 2, 7, 9]}}
    three = figures(rows_of(other={"score": [0, 0, 1, 1]}, **two))
    pd.testing.assert_frame_equal(three.drop("other"), figures(rows_of(**two)))
