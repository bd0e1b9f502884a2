"""Decoded frames set aside on disk between the analysis of a video and its rendering.

Where keyframes are far apart, both would otherwise decode most of the video for a frame every few seconds.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import IO, NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

# Enough for three quarters of an hour of 1080p. Frames past it are decoded again.
_MOST_BYTES = 4 * 2**30
_MOST_OF_FREE_SPACE = 0.1
_TAGS = ("colorspace", "color_range", "color_trc", "color_primaries", "chroma_location")


class Decoded(NamedTuple):
    """A frame as its decoder gave it."""

    frame: av.VideoFrame
    pixel_aspect: Fraction


class _Entry(NamedTuple):
    offset: int
    shape: tuple[int, int, str]
    line_bytes: list[int]
    tags: dict[str, int]
    pixel_aspect: Fraction


class Spool:
    """Frames by video and number, exactly as they were decoded. It takes no more once it is full."""

    def __init__(self, file: IO[bytes], room_bytes: int) -> None:
        self._file = file
        self._room_bytes = room_bytes
        self._end = 0
        self._entries: dict[tuple[Path, int], _Entry] = {}

    def holds(self, video: Path, number: int) -> bool:
        """Whether this frame was kept."""
        return (video, number) in self._entries

    def put(self, video: Path, number: int, decoded: Decoded) -> None:
        """Keep the frame, if there is room and it can be made again exactly."""
        frame = decoded.frame
        end = self._end + sum(plane.buffer_size for plane in frame.planes)
        # A frame made anew could carry none of these three.
        special = frame.interlaced_frame or frame.is_corrupt or frame.format.has_palette
        if special or end > self._room_bytes or self.holds(video, number):
            return
        self._file.seek(self._end)
        with suppress(OSError):
            self._file.writelines(memoryview(plane) for plane in frame.planes)
        if self._file.tell() != end:  # Something else has filled the disk.
            self._room_bytes = 0
            return
        self._entries[video, number] = _Entry(
            self._end,
            (frame.width, frame.height, frame.format.name),
            [plane.line_size for plane in frame.planes],
            {tag: getattr(frame, tag) for tag in _TAGS},
            decoded.pixel_aspect,
        )
        self._end = end

    def get(self, video: Path, number: int) -> Decoded:
        """A frame that the spool `holds`."""
        entry = self._entries[video, number]
        frame = av.VideoFrame(*entry.shape)
        for tag, value in entry.tags.items():
            setattr(frame, tag, value)
        self._file.seek(entry.offset)
        for plane, line_bytes in zip(frame.planes, entry.line_bytes, strict=True):
            # The two pad their lines differently.
            shared = min(line_bytes, plane.line_size)
            stored = self._file.read(line_bytes * plane.height)
            _lines(memoryview(plane), plane.height)[:, :shared] = _lines(stored, plane.height)[:, :shared]
        return Decoded(frame, entry.pixel_aspect)


@contextmanager
def open_spool(folder: Path) -> Iterator[Spool | None]:
    """A spool in a file with no name, so that not even a kill leaves it behind. None if there is no place."""
    with ExitStack() as stack:
        spool = None
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            room_bytes = min(_MOST_BYTES, int(shutil.disk_usage(folder).free * _MOST_OF_FREE_SPACE))
            spool = Spool(stack.enter_context(tempfile.TemporaryFile(buffering=0, dir=folder)), room_bytes)
        yield spool


def _lines(data: bytes | memoryview, count: int) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8).reshape(count, -1)
