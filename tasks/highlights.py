from features.store import Store
from features.train.highlight import training
from features.train.highlight.training import Highlights, Outcome, Trial
from tasks.base import named_task


@named_task
def try_out(trial: Trial, store: Store, settings: Highlights, device: str, seed: int) -> Outcome:
    return training.try_out(trial, store, settings, device, seed)
