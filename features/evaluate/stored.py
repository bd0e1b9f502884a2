"""A job whose features come from the pipeline's outputs instead of from its videos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from features.store import Store
from features.train.scorer.outputs import fitted_model
from features.train.vdan.backbones import Backbones
from textlapse.core.arrays import Floats
from textlapse.core.transcript import Cue, Transcript, within
from textlapse.errors import InputError
from textlapse.extract.activity import Activity
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.motion import Motion
from textlapse.extract.regions import Regions, whole_frames
from textlapse.job import Job, feature
from textlapse.networks.designs import FORMAT_VERSION, VdanDesign
from textlapse.networks.graphs import Networks
from textlapse.score import clip, vdan
from textlapse.score.locate import Model as LocateModel
from textlapse.storage import weights
from textlapse.video import Source
from textlapse.video.recording import edges_s

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True, kw_only=True)
class StoredJob(Job):
    """All that a method may see of videos played one after another. It never holds the labels.

    Any feature can be given in place of the stored one: `features={"transcript": ..., "embeddings": ...}`.
    """

    store: Store
    videos: tuple[str, ...]
    recording: tuple[Source, ...] = field(default=(), kw_only=False)
    """The videos' files. Only styles that follow the camera or the frame rate need them."""

    @feature
    def durations_s(self) -> list[float]:
        return [part.duration_s for part in self._parts]

    @feature
    def duration_s(self) -> float:
        return self.embeddings.duration_s

    @feature
    def embeddings(self) -> Embeddings:
        return Embeddings.join(self._parts)

    @feature
    def subtitles(self) -> tuple[Cue, ...]:
        starts_s = np.cumsum([0.0, *self.durations_s]).tolist()
        parts = zip(map(self.store.lines, self.videos), self.durations_s, starts_s, strict=False)
        return tuple(line for part in parts for line in within(*part))

    @feature
    def transcript(self) -> Transcript:
        """The pipeline listens to nothing."""
        return Transcript(self.subtitles)

    @feature
    def activity(self) -> Activity:
        return Activity.join([Activity(self.store.features(v, "activity").columns) for v in self.videos])

    @feature
    def regions(self) -> tuple[Regions, Floats]:
        regions, attention = zip(*map(self._regions, self.videos, self._parts), strict=True)
        return Regions.join(regions), np.concatenate(attention)

    @feature
    def motion(self) -> Motion:
        if not all("motion" in self.store.entries(video) for video in self.videos):
            return Job(self.recording).motion
        parts = [Motion.of(self.store.features(video, "motion")) for video in self.videos]
        return Motion.join(parts, edges_s(self.recording))

    def column(self, extractor: str, name: str) -> Floats:
        """One column of an extractor's features, over all the videos."""
        return np.concatenate([self.store.features(video, extractor).columns[name] for video in self.videos])

    def baseline(self, stage: str, run: str, blank: Callable[[], "nn.Module"]) -> Any:
        """The trained network of a baseline. `blank` builds it without its weights."""
        from features.train.vdan.outputs import weights_file

        return _baseline(
            self.store, stage, run, weights_file(self.store, stage, run).stat().st_ctime_ns, blank
        )

    @feature
    def _parts(self) -> list[Embeddings]:
        return [self.store.embeddings(video) for video in self.videos]

    def _regions(self, video: str, embeddings: Embeddings) -> tuple[Regions, Floats]:
        if self.store.rows("videos", video).medium.item() == "table":
            # Without pictures there is nothing to crop, and no saliency.
            whole = whole_frames(embeddings, self.device)
            return whole, np.ones(len(whole.sample))
        regions = Regions.of(self.store.features(video, "regions"))
        return regions, regions.attention(self.store.features(video, "saliency").columns["map"])


def backbones_of(job: StoredJob) -> Backbones:
    """The stored vectors of the backbones that the job's VDAN was trained on."""
    return Backbones(job.store, vdan.networks_of(job).design, job.device)


@clip.model_of.register
def _model_of(job: StoredJob) -> LocateModel:
    return fitted_model(job.store)


@vdan.networks_of.register
def _networks_of(job: StoredJob) -> Networks:
    """Run by torch, which spares converting every run of every ablation."""
    assert job.weights
    return _networks(job.weights, job.weights.stat().st_ctime_ns, str(job.scorer))


@vdan.picture_vectors.register
def _picture_vectors(job: StoredJob, design: VdanDesign) -> Floats:
    if design.picture not in job.store.entries(job.videos[0]):
        raise InputError(f"params.yaml: the backbone {design.picture} must also be in features.extractors.")
    return job.column(design.picture, "vector")


@vdan.text_vectors.register
def _text_vectors(job: StoredJob, design: VdanDesign, texts: Sequence[str]) -> Floats:
    return backbones_of(job).embed(texts)


# A worker of a standing cluster outlives a run, so these two are keyed by when the file changed.
@lru_cache(32)
def _networks(path: Path, changed_ns: int, scorer: str) -> Networks:
    from textlapse.networks.model import Model

    return Model.of(weights.load(path, scorer, FORMAT_VERSION)).networks()


@lru_cache(4)
def _baseline(store: Store, stage: str, run: str, changed_ns: int, blank: Callable[[], "nn.Module"]) -> Any:
    from features.train.vdan.outputs import stored_baseline

    return stored_baseline(store, stage, run, blank())
