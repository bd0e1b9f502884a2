"""DVC reruns a stage only for what dvc.yaml lists, so that must match the code."""

import json
import re
import shutil

import grimp
import pytest
import yaml
from dvc.utils.hydra import apply_overrides

from features import code
from features.settings import checked
from flows.evaluate import Evaluate
from flows.runtime.launch import parameters
from tests.flows.processes import CHECKOUT, run
from textlapse.errors import InputError

STAGES = yaml.safe_load((CHECKOUT / "dvc.yaml").read_text())["stages"]
PACKAGES = STAGES.pop("code")["deps"]
PARAMS = yaml.safe_load((CHECKOUT / "params.yaml").read_text())


def stages_reaching(file):
    return {stage for stage in STAGES if CHECKOUT / file in code.files(f"flows.{stage}")}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_lists_the_parameters_that_its_flow_takes(stage):
    taken = dict(parameters(stage).values())
    assert set(STAGES[stage].get("params", [])) == set(taken)
    for key, kind in taken.items():
        checked(kind, PARAMS[key], key)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_depends_on_code_only_through_its_own_digests(stage):
    of_code = [path for path in STAGES[stage]["deps"] if path.startswith(("out/code", *PACKAGES))]
    assert of_code == [f"out/code/{stage}.json"]


def test_the_digests_cover_what_python_itself_imports():
    graph = grimp.build_graph(*PACKAGES, exclude_type_checking_imports=True, cache_dir=None)
    for stage in STAGES:
        listed = {
            re.sub(r"(/__init__)?\.py$", "", path).replace("/", ".")
            for path in code.digests(f"flows.{stage}")
        }
        assert graph.find_upstream_modules(f"flows.{stage}") - listed == set()


def test_the_examples_depend_on_all_that_is_loaded_by_name():
    library = CHECKOUT / "textlapse"
    reachable = {path for room in ("score", "pace", "export") for path in (library / room).rglob("*.*")}
    reachable = {path for path in reachable if path.suffix in (".py", ".txt", ".html", ".css", ".js")}
    assert {*reachable, *library.glob("weights/*.safetensors")} - set(code.files("textlapse")) == set()


def test_a_file_reaches_only_the_stages_that_use_it():
    assert stages_reaching("textlapse/cli/options.py") == set()
    assert stages_reaching("features/extractors/motion.py") == {"features", "report"}
    assert stages_reaching("features/evaluate/suites/labels.py") == {"evaluate", "report"}
    assert stages_reaching("textlapse/weights/vdan-t.safetensors") <= {"evaluate", "report"}
    assert stages_reaching("features/train/agent/reinforce.py") == {"agent"}
    assert stages_reaching("features/train/scorer/descent.py") == {"scorer"}


def test_prose_changes_no_digest_and_code_changes_those_of_its_stages(tmp_path):
    for package in PACKAGES:
        shutil.copytree(CHECKOUT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))

    def listings():
        run(tmp_path, "features.code")
        return {stage: json.loads((tmp_path / f"out/code/{stage}.json").read_text()) for stage in STAGES}

    def edit(file, old, new):
        text = (tmp_path / file).read_text()
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new, 1))

    before = listings()
    edit("textlapse/keywords.py", "replace an output that exists", "write over the output")
    edit("textlapse/errors.py", '"""', '# A comment.\n"""Reworded. ')
    edit("features/train/agent/reinforce.py", "ENTROPY_WEIGHT = ", "ENTROPY_WEIGHT = 2 * ")
    after = listings()
    assert [stage for stage in STAGES if after[stage] != before[stage]] == ["agent"]


def test_make_reproduce_restores_what_the_sample_leaves_out(tmp_path):
    shutil.copy(CHECKOUT / "params.yaml", tmp_path)
    apply_overrides(tmp_path / "params.yaml", re.findall(r"-S '(.*?)'", (CHECKOUT / "Makefile").read_text()))
    whole = yaml.safe_load((tmp_path / "params.yaml").read_text())
    suites = whole["evaluate"]["suites"]
    assert whole["vdan"]["skip"] == whole["agent"]["skip"] == []
    assert whole["scorer"]["size"] > PARAMS["scorer"]["size"]
    assert suites["ablations"]["speeds"] == suites["following"]["speeds"]
    assert whole["topics"]["k"] in whole["topics"]["elbow"]


def test_a_misspelt_parameter_is_refused():
    with pytest.raises(InputError, match=r"params\.yaml: evaluate\.resample: Extra inputs"):
        checked(Evaluate, PARAMS["evaluate"] | {"resample": 5}, "evaluate")
