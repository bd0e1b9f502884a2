from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from features.store import Store
from features.train.loop import Session
from features.train.vdan.backbones import Shard
from features.train.vdan.outputs import Trained
from tasks.base import named_task

Trainer = Callable[[str, Any, Store, Session], Trained]


@dataclass(frozen=True)
class RunName:
    name: str


@named_task
def embed_texts(shard: Shard, store: Store, device: str) -> None:
    """Store one shard's vectors."""
    shard.write(store, device)


@named_task
def train(run: RunName, trainer: Trainer, settings: Any, store: Store, session: Session) -> Trained:
    """Train one run of the stage vdan or agent."""
    return trainer(run.name, settings, store, session)
