"""Each video's sampled frames. Unless their code has changed, only new and changed videos are decoded."""

from pathlib import Path

import pyarrow as pa
from prefect import flow

from features.datasets.tables import write_table
from features.frames import EXTRACTOR
from features.store import Store
from flows.runtime.fanout import attempt_all, unusable
from flows.runtime.monitor import say
from tasks.frames import decode


@flow
def frames() -> None:
    """Store each video's sampled frames."""
    store = Store(Path.cwd())
    folder = store.folder("frames")
    store.renew(folder, "features.frames")
    entries = {folder.parent / video.entry(EXTRACTOR): video for video in store.files()}
    missing = [video for entry, video in entries.items() if not entry.exists()]
    causes = unusable([video.name for video in missing], attempt_all(decode, missing, folder.parent))
    for name, cause in causes.items():
        say(f"Skipped {name}: {cause}")

    # Without the checkout's place, the table is the same in every clone.
    rows = [{"video": name, "cause": cause.replace(f"{store.root}/", "")} for name, cause in causes.items()]
    schema = pa.schema({"video": pa.string(), "cause": pa.string()})
    write_table(pa.Table.from_pylist(rows, schema), folder / "skipped.parquet")
    store.prune("frames", [*entries, folder / "skipped.parquet"])
    decoded, kept = len(missing) - len(causes), len(entries) - len(missing)
    say(f"frames: {decoded} decoded, {kept} kept, {len(causes)} skipped")
