"""A chain of FFmpeg filters, for frames of one size and kind."""

from collections.abc import Sequence

import av
from av.filter import Graph
from av.filter.context import FilterContext

from textlapse.video.threads import thread_count


class Chain:
    def __init__(self, filters: Sequence[str], second_input: av.VideoFrame | None = None) -> None:
        """Filters are written as on FFmpeg's command line. The first may take a fixed second picture."""
        self._filters = filters
        self._second_input = second_input
        self._graph = Graph()
        self._graph.threads = thread_count()
        self._entry: FilterContext | None = None

    def push(self, frame: av.VideoFrame) -> list[av.VideoFrame]:
        """The frames that are ready after this one."""
        self._entry = self._entry or self._build(frame)
        self._entry.push(frame)
        return self._ready()

    def finish(self) -> list[av.VideoFrame]:
        """The frames that were held back."""
        if self._entry is None:
            return []
        self._entry.push(None)
        return self._ready()

    def _ready(self) -> list[av.VideoFrame]:
        frames = []
        try:
            while True:
                frames.append(self._graph.vpull())
        except (BlockingIOError, EOFError):
            return frames

    def _build(self, like: av.VideoFrame) -> FilterContext:
        entry = self._add_entry(like)
        parts = (text.partition("=") for text in (*self._filters, "buffersink"))
        nodes = [self._graph.add(name, options or None) for name, _, options in parts]
        self._graph.link_nodes(entry, *nodes)
        if self._second_input is None:
            self._graph.configure()
            return entry
        second = self._add_entry(self._second_input)
        second.link_to(nodes[0], 0, 1)
        self._graph.configure()
        self._second_input.pts = 0
        second.push(self._second_input)
        second.push(None)
        return entry

    def _add_entry(self, like: av.VideoFrame) -> FilterContext:
        return self._graph.add(
            "buffer",
            f"video_size={like.width}x{like.height}:pix_fmt={like.format.name}:time_base=1/1"
            f":pixel_aspect=1/1:colorspace={like.colorspace}:range={like.color_range}",
        )
