"""What a scorer or a style may draw on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from textlapse.extract.embeddings import Embeddings, duration_s, embed_video
from textlapse.video import Source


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

    @cached_property
    def duration_s(self) -> float:
        return sum(map(duration_s, self.recording))

    @cached_property
    def embeddings(self) -> Embeddings:
        return Embeddings.join([embed_video(source, self.device) for source in self.recording])
