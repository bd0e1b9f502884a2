"""Data sets in their publishers' layouts into the tables of `features.datasets.tables`."""

from pathlib import Path

import pandas as pd
from prefect import flow

from features import sample
from features.datasets.corpus import write_corpus
from features.datasets.readers import dataset_folders, read_dataset
from features.settings import Settings
from features.store import Store
from features.video import Video
from flows.runtime.fanout import attempt_all, fan_out, unusable
from flows.runtime.monitor import say, show_table
from tasks.corpus import film, identify
from textlapse.errors import InputError


class Corpus(Settings, frozen=True):
    data: Path
    skip: list[str] = []  # noqa: RUF012 - pydantic copies it.
    scorer_only: tuple[str, ...] = ()


@flow
def corpus(settings: Corpus, seed: int) -> None:
    """Read the data sets into tables."""
    store = Store(Path.cwd())
    data, is_sample = settings.data, settings.data == sample.RECIPE
    if is_sample:
        data = store.folder("corpus").relative_to(store.root) / "sample"
        fan_out(film, sample.write_labels(store.root / data, seed))

    folders = (folder for folder in dataset_folders(data) if folder.name not in settings.skip)
    datasets = [read_dataset(folder, settings.scorer_only) for folder in folders]
    for folder in (dataset.folder for dataset in datasets):
        if folder != data and folder.is_symlink():
            say(f"{folder} is a link, which DVC does not watch. After a change, run `dvc repro -f corpus`.")
    rows = [row for dataset in datasets for row in dataset.rows["videos"]]
    if not any(dataset.rows["videos"] or dataset.rows["skipped"] for dataset in datasets):
        raise InputError(f"{data} holds no videos or labels. docs/research/datasets.md shows the layouts.")
    files = [
        Video(row["video"], row["layout"], row["medium"], store.root / row["path"])
        for row in rows
        if row["medium"] != "table"
    ]
    names, contents = [video.name for video in files], attempt_all(identify, files)
    for name, cause in unusable(names, contents).items():
        say(f"Skipped {name}: {cause}")
    write_corpus(datasets, dict(zip(names, contents, strict=True)), store.folder("corpus"))

    present, skipped = (store.table(name).dataset.value_counts() for name in ("videos", "skipped"))
    counts = {
        dataset.name: {
            "videos": int(present.get(dataset.name, 0)),
            "skipped": int(skipped.get(dataset.name, 0)),
        }
        for dataset in datasets
    }
    store.write_metrics("corpus", {"sample": is_sample, "datasets": counts})
    show_table("Corpus", pd.DataFrame.from_dict(counts, orient="index").reset_index(names="dataset"))
    say(f"corpus: {present.sum()} videos and photographs; {skipped.sum()} absent or unreadable, and skipped")
