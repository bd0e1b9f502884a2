import numpy as np
import pytest

from features import ship
from features.store import Store
from features.train.vdan.examples import Described
from features.train.vdan.outputs import trained
from textlapse.errors import InputError
from textlapse.extract.embeddings import Embeddings
from textlapse.storage import weights


def test_a_sample_is_labelled_by_the_share_of_its_time_in_the_span():
    labels = Described("a", "video", ("one", "two"), ((0.5, 3.0), (4.5, 99.0)), held_out=False)
    shown = labels.coverage(Embeddings(5.0, np.array([0.0, 2, 4]), None))
    assert shown.tolist() == [[0.75, 0.5, 0], [0, 0, 0.5]]


def test_a_run_with_no_data_is_passed_over_but_a_misspelt_one_is_refused(tmp_path):
    store = Store(tmp_path)
    store.write_metrics("vdan", {"done": {"scorer": "vdan-t"}, "no-data": {}})
    assert [trained(store, "vdan", run) for run in ("done", "no-data")] == [True, False]
    with pytest.raises(InputError, match=r"vdan\.runs has no 'dnoe'"):
        trained(store, "vdan", "dnoe")


def test_only_whole_runs_on_real_data_are_shipped(tmp_path, monkeypatch):
    store = Store(tmp_path)
    monkeypatch.setattr(weights, "FOLDER", tmp_path)
    store.folder("agent").mkdir(parents=True)
    (store.folder("agent") / "vdan-t.safetensors").write_bytes(b"new")
    weights.shipped("vdan-t").write_bytes(b"old")
    for sample, kinds, message in [
        (True, ["vdan-t"], "no run on real data"),
        (False, ship.SOURCES, "is missing"),
    ]:
        store.write_metrics("corpus", {"sample": sample})
        with pytest.raises(InputError, match=message):
            ship.ship(store, kinds)
        assert weights.shipped("vdan-t").read_bytes() == b"old"
    ship.ship(store, ["vdan-t"])
    assert weights.shipped("vdan-t").read_bytes() == b"new"
