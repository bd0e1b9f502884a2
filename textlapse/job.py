"""A request to plan a recording, and the features that its scorer and style may draw on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from textlapse import progress
from textlapse.core import defaults
from textlapse.core.arrays import Floats
from textlapse.core.transcript import Cue, Transcript, other_language
from textlapse.extract.embeddings import Embeddings, duration_s, embed_recording
from textlapse.extract.speech import listening
from textlapse.extract.speech.subtitles import find_subtitles
from textlapse.video import Source
from textlapse.video.recording import edges_s
from textlapse.video.sound import AudioTracks

if TYPE_CHECKING:
    from textlapse.extract.activity import Activity
    from textlapse.extract.motion import Motion
    from textlapse.extract.regions import Regions

Feature = TypeVar("Feature")


def feature(extract: Callable[[Any], Feature]) -> cached_property[Feature]:
    """A property of a job that is read from `job.features`, and extracted only if it is not there."""

    def get(job: Job) -> Feature:
        if extract.__name__ not in job.features:
            job.features[extract.__name__] = extract(job)
        return cast("Feature", job.features[extract.__name__])

    get.__doc__ = extract.__doc__
    return cached_property(get)


@dataclass(frozen=True)
class Job:
    """Scorers and styles read features from here, so that the evaluation can give them stored ones."""

    recording: tuple[Source, ...]
    steps: tuple[str, ...] = ()
    """The text's steps or, from posts, the person's chief interests."""
    concepts: Mapping[str, float] | None = None
    """From posts only: the weight of every interest, strongest first."""
    scorer: str | None = None
    style: str = defaults.STYLE
    weights: Path | None = None
    device: str = defaults.DEVICE
    avoid: tuple[str, ...] = ()
    speech: bool | None = False
    """True transcribes all the sound. None overhears: only talk, in videos that have no subtitles."""
    audio_track: AudioTracks = None
    use_subtitles: bool = True
    fps: Fraction | None = None
    """The frame rate that the result will have, where it is not the default."""
    features: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Those given or extracted so far, by the name of their property. Copies made by `replace` share them."""

    @feature
    def durations_s(self) -> list[float]:
        """Of each video."""
        return progress.mapped("Reading", duration_s, self.recording)

    @feature
    def duration_s(self) -> float:
        """Of the whole recording."""
        return sum(self.durations_s)

    @feature
    def embeddings(self) -> Embeddings:
        """CLIP's vector for each sample."""
        return embed_recording(self.recording, self.device)

    @feature
    def subtitles(self) -> tuple[Cue, ...]:
        """Those that came with the videos."""
        return find_subtitles(self.recording) if self.use_subtitles else ()

    @feature
    def transcript(self) -> Transcript:
        """For each video, its subtitles or else what was overheard. A transcription asked for comes first."""
        if self.speech:
            heard = listening.transcribe(self.recording, self.audio_track)
            fill = partial(listening.completed, spare=self.subtitles, durations_s=self.durations_s)
            return Transcript(fill(heard.lines), fill(heard.words))
        if self.speech is None:
            # Subtitles in another language may be a translation of English talk.
            english = () if other_language(self.subtitles) else self.subtitles
            videos = listening.unsubtitled(self.recording, self.durations_s, english)
            if talking := listening.find_talk(videos, self.audio_track):
                heard = listening.overhear(self.recording, talking, english, self.audio_track)
                if heard.lines:
                    return heard
        return Transcript(self.subtitles)

    @property
    def written_lines(self) -> tuple[Cue, ...]:
        """For the result's subtitles: the videos' own, and a transcription only if one was asked for."""
        if not (self.speech and self.use_subtitles):
            return self.subtitles
        return listening.completed(self.subtitles, self.transcript.lines, self.durations_s)

    @feature
    def activity(self) -> Activity:
        """How clear each sample is, and how it changes."""
        from textlapse.extract.activity import Activity, analyse

        return Activity.join([analyse(source, self.device) for source in self.recording])

    @feature
    def regions(self) -> tuple[Regions, Floats]:
        """The named regions of each sample, and the visual attention that each region draws."""
        from textlapse.extract.regions import Regions, describe_video
        from textlapse.extract.regions.saliency import map_video

        # Regions come first: their pass over the video leaves saliency and embeddings in the cache.
        regions = Regions.join([describe_video(source, self.device) for source in self.recording])
        return regions, regions.attention(np.concatenate([map_video(source) for source in self.recording]))

    @feature
    def motion(self) -> Motion:
        """How the camera moves."""
        from textlapse.extract.motion import Motion, measure_motion

        return Motion.join([measure_motion(source) for source in self.recording], edges_s(self.recording))
