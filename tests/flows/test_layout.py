"""Which workers get a card, with a stand-in for the driver's tool."""

import ast
import os
from types import SimpleNamespace

import pytest

from flows.runtime import cluster
from tests.flows.processes import CHECKOUT


@pytest.fixture
def layout(tmp_path, monkeypatch):
    """On 16 cores and 128 GiB, each worker's card for what nvidia-smi prints."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(cluster, "CPU_COUNT", 16)
    monkeypatch.setattr(cluster, "MEMORY_LIMIT", 128 << 30)

    def cards(printed, status=0):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\nprintf '{printed}'\nexit {status}")
        (tmp_path / "nvidia-smi").chmod(0o755)
        options = [spec["options"] for spec in cluster._worker_specs(16, cluster._places()).values()]
        seen = [each["env"]["CUDA_VISIBLE_DEVICES"] for each in options]
        assert [bool(card) for card in seen] == [cluster.GPU in each["resources"] for each in options]
        return "".join(card or "-" for card in seen)

    return cards


def test_workers_share_the_cards_as_far_as_memory_goes(layout, monkeypatch):
    assert layout("A, 81000\\n") == "A" * 16
    assert layout("A, 7900\\nB, 100\\n") == "ABAA".ljust(16, "-")
    assert layout("A, [N/A]\\n") == "A".ljust(16, "-")
    assert layout("The driver is not loaded.", 9) == "-" * 16
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    assert layout("A, 81000\\nB, 4100\\n") == "11".ljust(16, "-")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert layout("A, 81000\\n") == "-" * 16


def test_where_every_task_needs_a_card_its_workers_get_all_the_cores(layout, monkeypatch):
    layout("A, 8200\\n")
    runner = SimpleNamespace(cluster_kwargs={"workers": 16})
    monkeypatch.setattr(cluster, "current_runner", lambda: runner)
    cluster.keep_to_cards()
    assert runner.cluster_kwargs == {"workers": 4}


def test_every_stage_that_has_a_device_says_where_its_tasks_may_run():
    checked = set()
    for path in CHECKOUT.glob("flows/**/*.py"):
        for call in ast.walk(ast.parse(source := path.read_text())):
            sends = isinstance(call, ast.Call) and ast.unparse(call.func) in ("fan_out", "attempt_all")
            if sends and ("device" in source or "shorten" in source):
                assert "gpu" in [keyword.arg for keyword in call.keywords], path
                checked.add(path.stem)
    assert checked >= {"features", "vdan", "training", "highlights", "evaluate", "report", "flow"}
