from features.store import Store
from features.train.highlight import training
from features.train.highlight.training import Highlights, Trial, TrialResult
from tasks.base import named_task


@named_task
def run_trial(trial: Trial, store: Store, settings: Highlights, device: str, seed: int) -> TrialResult:
    """Train and test one family of rankers on one fold."""
    return training.run_trial(trial, store, settings, device, seed)
