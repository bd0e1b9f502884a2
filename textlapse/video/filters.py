"""A chain of FFmpeg filters, built for frames of one size and kind."""

from collections.abc import Iterator, Sequence

import av
from av.filter import Graph

from textlapse.video.threads import thread_count


class Chain:
    def __init__(self, like: av.VideoFrame, filters: Sequence[str]) -> None:
        """Each filter is written as on FFmpeg's command line."""
        self._graph = graph = Graph()
        graph.threads = thread_count()
        source = (
            f"buffer=video_size={like.width}x{like.height}:pix_fmt={like.format.name}:time_base=1/1"
            f":pixel_aspect=1/1:colorspace={like.colorspace}:range={like.color_range}"
        )
        parts = (text.partition("=") for text in (source, *filters, "buffersink"))
        graph.link_nodes(*(graph.add(name, options or None) for name, _, options in parts)).configure()

    def push(self, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
        """Yield the frames that are ready after this one. None ends the chain."""
        self._graph.vpush(frame)
        while True:
            try:
                yield self._graph.vpull()
            except (BlockingIOError, EOFError):
                return


def kind(frame: av.VideoFrame) -> tuple[object, ...]:
    """What must stay the same for frames to share a chain."""
    colour = frame.colorspace, frame.color_range, frame.color_trc, frame.color_primaries
    return frame.width, frame.height, frame.format.name, *colour
