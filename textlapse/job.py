"""What a scorer or a style may draw on."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from textlapse import progress
from textlapse.core.transcript import Cue, Transcript
from textlapse.extract.embeddings import Embeddings, duration_s, embed_recording
from textlapse.extract.speech.subtitles import find_subtitles
from textlapse.extract.speech.whisper import transcribe
from textlapse.video import Source
from textlapse.video.sound import AudioTracks


@dataclass(frozen=True)
class Job:
    recording: tuple[Source, ...]
    steps: tuple[str, ...] = ()
    """The text's steps or, from posts, the person's chief interests."""
    concepts: Mapping[str, float] | None = None
    """From posts only: the weight of every interest, strongest first."""
    scorer: str | None = None
    style: str = "fastforward"
    weights: Path | None = None
    device: str = "auto"
    avoid: tuple[str, ...] = ()
    speech: bool = False
    """Transcribe the sound."""
    audio_track: AudioTracks = None
    use_subtitles: bool = True
    fps: Fraction | None = None
    """The frame rate that the result will have, where it is not the default."""

    @cached_property
    def durations_s(self) -> list[float]:
        return progress.mapped("Reading", duration_s, self.recording)

    @cached_property
    def duration_s(self) -> float:
        return sum(self.durations_s)

    @cached_property
    def embeddings(self) -> Embeddings:
        return embed_recording(self.recording, self.device)

    @cached_property
    def subtitles(self) -> tuple[Cue, ...]:
        """Those that came with the videos."""
        return find_subtitles(self.recording) if self.use_subtitles else ()

    @cached_property
    def transcript(self) -> Transcript:
        """What was heard, if that was asked for and anything was, or else the subtitles."""
        heard = transcribe(self.recording, self.audio_track) if self.speech else Transcript()
        return heard if heard.lines else Transcript(self.subtitles)
