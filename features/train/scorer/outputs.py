"""What the stage `scorer` leaves, for the later stages to read without torch."""

from functools import lru_cache
from pathlib import Path

from features.store import Store
from textlapse.errors import InputError
from textlapse.score import clip
from textlapse.score.locate import Model


def model_file(store: Store) -> Path:
    """Where the stage's model lies."""
    return store.folder("scorer") / "locate.safetensors"


def fitted_model(store: Store) -> Model:
    """The stage's model."""
    if not (path := model_file(store)).exists():
        raise InputError(f"{path} is missing. Run `dvc repro scorer` first.")
    return _model(path, path.stat().st_ctime_ns)


# A worker of a standing cluster outlives a run, so this is keyed by when the file changed.
@lru_cache(2)
def _model(path: Path, changed_ns: int) -> Model:
    return clip.load_model(path)
