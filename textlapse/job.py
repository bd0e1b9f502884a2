"""What a scorer or a style may draw on."""

from dataclasses import dataclass
from functools import cached_property

from textlapse.extract.embeddings import Embeddings, duration_s, embed_video
from textlapse.video import Source


@dataclass(frozen=True)
class Job:
    recording: tuple[Source, ...]
    steps: tuple[str, ...]
    device: str

    @cached_property
    def duration_s(self) -> float:
        return sum(map(duration_s, self.recording))

    @cached_property
    def embeddings(self) -> Embeddings:
        return Embeddings.join([embed_video(source, self.device) for source in self.recording])
