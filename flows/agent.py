"""The agents that params.yaml lists, each in one file with its scorer, and the baseline FFNet."""

from pathlib import Path

from prefect import flow

from features.store import Store
from features.vdan import agents
from features.vdan.outputs import FFNET
from flows.runtime.training import train_runs
from textlapse.learn.fitting import Session


@flow
def agent(settings: agents.Agent, device: str, seed: int) -> None:
    train_runs(
        "agent", [FFNET, *settings.runs], agents.train, settings, Store(Path.cwd()), Session(seed, device)
    )
