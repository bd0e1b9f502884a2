"""Each video's features, in the cache's format. Only those that are missing or stale are made."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from prefect import flow

from features import frames
from features.datasets.tables import write_table
from features.extracting import modules_of
from features.extractors import extraction
from features.settings import Settings
from features.store import Store
from flows.runtime.fanout import fan_out
from flows.runtime.monitor import say
from tasks.features import extract
from textlapse.extract import cache
from textlapse.extract.clip import device_for

_INDEX = pa.schema(dict.fromkeys(["video", "extractor", "file"], pa.string()))


class Features(Settings, frozen=True):
    extractors: list[str]


@flow
def features(settings: Features, device: str) -> None:
    """Run each extractor on the videos that lack its features."""
    store = Store(Path.cwd())
    folder = store.folder("features")
    decoded = [video for video in store.files() if (folder.parent / video.entry(frames.EXTRACTOR)).exists()]
    modules = {name: extraction(name) for name in ["embeddings", *settings.extractors]}
    # All come first, since one extractor may read another's features.
    for name, module in modules.items():
        store.renew(folder / module.EXTRACTOR.name, *modules_of(name))
    index = []
    for name, module in modules.items():
        videos = {video: video.entry(module.EXTRACTOR) for video in decoded if module.wanted(video)}
        entries = {entry: video for video, entry in videos.items()}
        missing = [video for entry, video in entries.items() if cache.read(folder / entry) is None]
        # A worker starts its card once for all its videos, so it is their sum that must repay it.
        stored = (folder.parent / video.entry(frames.EXTRACTOR) for video in missing)
        chosen = device_for(device, sum(pq.read_metadata(path).num_rows for path in stored))
        fan_out(extract, missing, name, store, chosen, gpu=device == "cuda")
        index += [
            {"video": video.name, "extractor": name, "file": str(file)} for video, file in videos.items()
        ]
        say(f"features: {name}: {len(missing)} made, {len(entries) - len(missing)} kept")
    write_table(pa.Table.from_pylist(index, _INDEX), folder / "index.parquet")
    store.prune("features", [folder / "index.parquet", *(folder / row["file"] for row in index)])
