import json
import math

import pandas as pd
import pytest

from features.datasets.corpus import write_corpus
from features.datasets.readers import read_dataset
from features.evaluate.measures.following import measure
from features.evaluate.suites import Run, labels
from features.evaluate.suites.following import ceiling_row
from features.report.page import table
from features.store import Store
from textlapse.core.plan import Plan, Segment


@pytest.mark.parametrize(("top", "slow"), [(25, 40 / 7.6), (math.inf, 4)])
def test_the_ceiling_is_what_the_best_plan_scores(top, slow):
    spans = [(0, 40)]
    uniform = vars(measure(Plan((), (Segment(0, 100, 10),)), spans, 100, top))
    best = measure(Plan((), (Segment(0, 40, slow), Segment(40, 100, min(top, 1e9)))), spans, 100, top)
    ceiling = ceiling_row(uniform)
    assert (ceiling["on_topic"], ceiling["f1"]) == pytest.approx((best.on_topic, best.f1), abs=2e-3)


def test_floor_and_ceilings_need_only_labels(tmp_path):
    steps = [{"segment": [60, 180], "sentence": "stir"}]
    entry = {"duration": 240, "subset": "validation", "recipe_type": "1", "annotations": steps}
    (tmp_path / "youcookii_annotations_trainval.json").write_text(json.dumps({"database": {"a": entry}}))
    run, options = Run(Store(tmp_path), "cpu", 0), labels.Options(speed=12, max_speed=25)
    write_corpus([read_dataset(tmp_path)], {}, run.store.folder("corpus"))
    [case] = labels.cases(run, options)
    f1 = {row["method"]: row["f1"] for row in labels.measure(case, run, options)}
    # Of 20 s kept, 10, 15.2 and 20 s come from the 120 s that are labelled.
    assert f1 == pytest.approx(
        {"uniform": 20 / 140, "ceiling": 30.4 / 140, "free ceiling": 40 / 140}, abs=1e-3
    )


def test_names_stay_text_in_the_report():
    row = table(pd.DataFrame({"name": ["<b>a|b</b>\n_c_ d_e"]})).splitlines()[-1]
    assert row == r"| \<b\>a\|b\</b\> \_c\_ d_e |"
