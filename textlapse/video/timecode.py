"""The timecode of a file's first frame, which editors count a clip's times from."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from textlapse.video.container import open_input, packets
from textlapse.video.source import Source

_LABEL = re.compile(r"(\d\d):(\d\d):(\d\d)([:;.])(\d{2,3})")


@dataclass(frozen=True)
class Timecode:
    """An SMPTE timecode."""

    frame: int = 0
    """Frames since 00:00:00:00."""
    drop_frame: bool = False


def read_timecode(source: Source) -> Timecode:
    """A file without one starts at zero."""
    with open_input(source.path) as container:
        # QuickTime has a track for it, Matroska tags the picture, and MXF the whole file.
        tags = [container.streams[source.stream_index].metadata, container.metadata]
        tags += [stream.metadata for stream in container.streams.data]
        labels = [value for own in tags for key, value in own.items() if key.lower() == "timecode"]
        tracks = [stream.index for stream in container.streams.data if "timecode" in stream.metadata]
        counter = bytes(next(packets(container, tracks[0]), b"")) if tracks else b""
    timecode = parse_timecode(labels[0], source.fps) if labels else Timecode()
    # A camera may stamp 60 frames a second with a timecode of 30. The track's own count of frames shows it.
    count = int.from_bytes(counter[:4], signed=True)
    if count > 0 and (frames_each := round(timecode.frame / count)) > 1:
        return replace(timecode, frame=count * frames_each)
    return timecode


def parse_timecode(label: str, fps: Fraction) -> Timecode:
    """From a label such as 01:00:00;00. One that cannot be read is zero."""
    if not (parts := _LABEL.fullmatch(label)):
        return Timecode()
    hours, minutes, seconds, frames = map(int, parts.group(1, 2, 3, 5))
    minutes += 60 * hours
    base = round(fps)
    drop_frame = parts[4] != ":" and base % 30 == 0 and fps.denominator > 1
    # At 29.97, labels 00 and 01 are skipped at the start of each minute but every tenth.
    skipped = base // 15 * (minutes - minutes // 10) if drop_frame else 0
    return Timecode((60 * minutes + seconds) * base + frames - skipped, drop_frame)
