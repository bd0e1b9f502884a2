"""Running a flow with its parameters from params.yaml."""

import importlib
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import yaml
from prefect import Flow

from features.settings import checked
from flows.runtime.cluster import Cluster, task_runner
from textlapse.errors import InputError

R = TypeVar("R")


def read_params() -> dict[str, Any]:
    """From the working folder, or else from the checkout."""
    path = next(filter(Path.exists, [Path("params.yaml"), Path(__file__).parents[2] / "params.yaml"]))
    try:
        params: dict[str, Any] = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as fault:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(fault).split())}") from None
    return params


def on_cluster(flow: Flow[..., R], address: str | None = None) -> Flow[..., R]:
    """The flow, set to run on the cluster of params.yaml or at `address`."""
    given = read_params().get("dask", {}) | ({"address": address} if address else {})
    return flow.with_options(task_runner=task_runner(checked(Cluster, given, "dask")))


def stage_flow(stage: str) -> Flow[..., Any]:
    """The flow that bears the stage's name."""
    found: Flow[..., Any] = getattr(importlib.import_module(f"flows.{stage}"), stage)
    return found


def parameters(stage: str) -> dict[str, tuple[str, Any]]:
    """For each argument of a stage's flow, its key in params.yaml and its type.

    `settings` takes the group that bears the stage's name, and any other argument the key of its own name.
    """
    hints = get_type_hints(stage_flow(stage).fn)
    return {name: (stage if name == "settings" else name, hints[name]) for name in hints.keys() - {"return"}}


def run_stage(stage: str) -> None:
    """Run a stage's flow with its checked parameters."""
    params = read_params()
    arguments = {name: checked(kind, params.get(key), key) for name, (key, kind) in parameters(stage).items()}
    on_cluster(stage_flow(stage))(**arguments)
