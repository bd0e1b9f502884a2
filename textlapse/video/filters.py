"""A chain of FFmpeg filters, for frames of one size and kind."""

from collections.abc import Sequence

import av
from av.filter import Graph

from textlapse.core.threads import thread_count


class Chain:
    """FFmpeg's video filters, one after another."""

    def __init__(self, filters: Sequence[str]) -> None:
        """Filters are written as on FFmpeg's command line."""
        self._filters = filters
        self._graph = Graph()
        self._graph.threads = thread_count()

    def push(self, frame: av.VideoFrame) -> list[av.VideoFrame]:
        """The frames that are ready after this one."""
        if not self._graph.configured:
            self._build(frame)
        self._graph.vpush(frame)
        return self._ready()

    def finish(self) -> list[av.VideoFrame]:
        """The frames that were held back."""
        self._graph.vpush(None)
        return self._ready()

    def _ready(self) -> list[av.VideoFrame]:
        frames = []
        try:
            while True:
                frames.append(self._graph.vpull())
        except (BlockingIOError, EOFError):
            return frames

    def _build(self, like: av.VideoFrame) -> None:
        entry = (
            f"buffer=video_size={like.width}x{like.height}:pix_fmt={like.format.name}:time_base=1/1"
            f":pixel_aspect=1/1:colorspace={like.colorspace}:range={like.color_range}"
        )
        parts = (text.partition("=") for text in (entry, *self._filters, "buffersink"))
        self._graph.link_nodes(*(self._graph.add(name, options or None) for name, _, options in parts))
        self._graph.configure()
