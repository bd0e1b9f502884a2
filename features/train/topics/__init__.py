"""The outputs of the topics stage."""

from pathlib import Path

import pandas as pd

from features.store import Store


def topics_file(store: Store) -> Path:
    """Where the clusters lie."""
    return store.folder("topics") / "topics.safetensors"


def posts_file(store: Store) -> Path:
    """Where the virtual users' posts lie."""
    return store.folder("topics") / "posts.parquet"


def posts_table(store: Store) -> pd.DataFrame:
    """What the virtual users wrote: `interest`, `category` and `text`."""
    return pd.read_parquet(posts_file(store))
