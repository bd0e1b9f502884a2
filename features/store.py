"""The stages' outputs under `out/`: where they lie, and reading them back."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from features import code, frames
from features.video import Video
from textlapse.core.transcript import Cue
from textlapse.errors import InputError
from textlapse.extract import cache
from textlapse.extract.embeddings import Embeddings, Sample
from textlapse.storage.files import atomic

STAMP = "code.txt"
"""In a folder that persists between runs, the digest of the code that filled it."""


@dataclass(frozen=True)
class Store:
    """Holds only a path, so it travels to workers for nothing. Do not change the tables that it returns."""

    root: Path
    """The folder of params.yaml."""

    def folder(self, stage: str) -> Path:
        """Where a stage's outputs lie."""
        return self.root / "out" / stage

    def table(self, name: str) -> pd.DataFrame:
        """A table of the corpus: see `features.datasets.tables`."""
        return _table(*self._version("corpus", name))

    def rows(self, name: str, video: str) -> pd.DataFrame:
        """One video's rows of a table of the corpus."""
        return self._rows("corpus", name, video)

    def files(self) -> list[Video]:
        """The videos and photographs of the corpus, whether or not they can be decoded."""
        listed = self.table("videos").query("medium != 'table'").to_dict("records")
        return [self._video(row) for row in listed]

    def file(self, video: str) -> Video:
        """The video or photograph of this name."""
        return self._video(self.rows("videos", video).iloc[0].to_dict())

    def videos(self) -> pd.DataFrame:
        """The rows of `videos` that have features: what training and evaluation can use."""
        videos, index = self.table("videos"), _table(*self._version("features", "index"))
        return videos[(videos.medium == "table") | videos.video.isin(index.video)]

    def frames(self, video: str) -> Iterator[Sample]:
        """The video's sampled frames, with their times."""
        return frames.read_frames(self.root / "out" / self.file(video).entry(frames.EXTRACTOR))

    def entries(self, video: str) -> dict[str, Path]:
        """The video's file in the features stage, for each extractor that has one."""
        index = self._rows("features", "index", video)
        return dict(zip(index.extractor, map(Path, index.file), strict=True))

    def features(self, video: str, extractor: str) -> cache.Features:
        """What the module `extractor` of `features.extractors` found in the video."""
        entry = self.entries(video).get(extractor)
        if found := entry and cache.read(self.folder("features") / entry):
            return found
        raise InputError(f"{video} has no sound {extractor} features. Run `dvc repro -f features`.")

    def embeddings(self, video: str) -> Embeddings:
        """CLIP vectors over time: the pipeline's own, or else the publisher's."""
        given = self.rows("given_embeddings", video).sort_values("time_s")
        if given.empty:
            return Embeddings.of(self.features(video, "embeddings"))
        vectors = np.stack(given.embedding.tolist()).astype(np.float32)
        return Embeddings(self.rows("videos", video).duration_s.item(), given.time_s.to_numpy(), vectors)

    def lines(self, video: str) -> tuple[Cue, ...]:
        """The video's subtitles, if it has any."""
        rows = self.rows("lines", video)
        return tuple(map(Cue, rows.start_s.tolist(), rows.end_s.tolist(), rows.text))

    def write_metrics(self, stage: str, metrics: Mapping[str, Any]) -> None:
        """Save a stage's metrics, for DVC and later stages."""
        self.folder("metrics").mkdir(parents=True, exist_ok=True)
        with atomic(self.folder("metrics") / f"{stage}.json") as partial:
            partial.write_text(json.dumps(metrics, indent=2) + "\n")

    def metrics(self, stage: str) -> Any:
        """What `write_metrics` saved."""
        return json.loads((self.folder("metrics") / f"{stage}.json").read_text())

    def renew(self, folder: Path, *modules: str) -> None:
        """Empty a folder that persists, unless it was filled by today's code of `modules`."""
        stamp, digest = folder / STAMP, code.digest(*modules)
        if stamp.exists() and stamp.read_text() == digest:
            return
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        with atomic(stamp) as partial:
            partial.write_text(digest)

    def prune(self, stage: str, wanted: Iterable[Path]) -> None:
        """Remove all else from a folder that persists, so that its content does not depend on its past."""
        kept = {file for path in wanted for file in (path, path.with_name(STAMP))}
        for path in sorted(self.folder(stage).rglob("*"), reverse=True):
            if not path.is_dir() and path not in kept:
                path.unlink()

    def _video(self, row: Mapping[Any, Any]) -> Video:
        return Video(row["video"], row["layout"], row["medium"], self.root / row["path"], row["content"])

    def _rows(self, stage: str, name: str, video: str) -> pd.DataFrame:
        version = self._version(stage, name)
        return _table(*version).take(_positions(*version).get(video, []))

    def _version(self, stage: str, name: str) -> tuple[Path, int]:
        """A worker of a standing cluster outlives a run, so what it remembers is keyed by time."""
        path = self.folder(stage) / f"{name}.parquet"
        if not path.exists():
            raise InputError(f"{path} is missing. Run `dvc repro {stage}` first.")
        return path, path.stat().st_ctime_ns


@lru_cache(16)
def _table(path: Path, changed_ns: int) -> pd.DataFrame:
    return pd.read_parquet(path)


@lru_cache(16)
def _positions(path: Path, changed_ns: int) -> Mapping[Any, Any]:
    return _table(path, changed_ns).groupby("video").indices
