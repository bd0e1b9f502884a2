"""The agents that params.yaml lists, each in one file with its scorer, and the baseline FFNet."""

from pathlib import Path

from prefect import flow

from features.store import Store
from features.train.agent import run
from features.train.loop import Session
from features.train.vdan.outputs import FFNET
from flows.runtime.training import train_runs


@flow
def agent(settings: run.AgentSettings, device: str, seed: int) -> None:
    """Train the agents and FFNet."""
    train_runs(
        "agent", [FFNET, *settings.runs], run.train, settings, Store(Path.cwd()), Session(seed, device)
    )
