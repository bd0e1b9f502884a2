"""DVC reruns a stage only for what dvc.yaml lists, so the lists must match the code."""

import ast
from pathlib import Path

import pytest
import yaml

from features.settings import checked
from flows.evaluate import Evaluate
from flows.runtime.launch import parameters
from tests.flows.processes import CHECKOUT
from textlapse.errors import InputError

STAGES = yaml.safe_load((CHECKOUT / "dvc.yaml").read_text())["stages"]
PARAMS = yaml.safe_load((CHECKOUT / "params.yaml").read_text())
# These carry work and results about, and decide nothing in them.
PLUMBING = [
    *("flows/runtime", "tasks/base.py"),
    *(f"features/{name}.py" for name in ("plugins", "settings", "store", "tables", "video")),
    *(f"textlapse/{name}.py" for name in ("errors", "files", "limits", "progress", "extract/cache")),
]


def within(path, places):
    return any(path.is_relative_to(place) for place in places)


def imported_by(path):
    for node in ast.walk(ast.parse((CHECKOUT / path).read_text())):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                package = Path(*node.module.split("."))
                candidates = [package / f"{alias.name}.py", package / alias.name / "__init__.py"]
                candidates += [package.with_suffix(".py"), package / "__init__.py"]
                yield from [file for file in candidates if (CHECKOUT / file).exists()][:1]


def code_of(stage):
    """The pipeline's modules that the flow reaches, and the library's modules that those import."""
    found, waiting = set(), [Path(f"flows/{stage}.py")]
    while waiting:
        path = waiting.pop()
        if path not in found and not within(path, PLUMBING):
            found.add(path)
            waiting += [] if within(path, ["textlapse"]) else imported_by(path)
    return found


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_lists_the_parameters_that_its_flow_takes(stage):
    taken = dict(parameters(stage).values())
    assert set(STAGES[stage].get("params", [])) == set(taken)
    for key, kind in taken.items():
        checked(kind, PARAMS[key], key)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_lists_the_code_that_its_flow_imports(stage):
    listed = [place.replace("${corpus.data}", PARAMS["corpus"]["data"]) for place in STAGES[stage]["deps"]]
    assert [str(path) for path in code_of(stage) if not within(path, listed)] == []


def test_a_misspelt_parameter_is_refused():
    with pytest.raises(InputError, match=r"params\.yaml: evaluate\.resample: Extra inputs"):
        checked(Evaluate, PARAMS["evaluate"] | {"resample": 5}, "evaluate")
