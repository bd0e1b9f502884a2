"""The timecode of a file's first frame, which editors count a clip's times from."""

import re
from dataclasses import dataclass
from fractions import Fraction

from textlapse.video.container import open_input
from textlapse.video.source import Source

_LABEL = re.compile(r"(\d\d):(\d\d):(\d\d)([:;.])(\d{2,3})")


@dataclass(frozen=True)
class Timecode:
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
    return parse_timecode(labels[0], source.fps) if labels else Timecode()


def parse_timecode(label: str, fps: Fraction) -> Timecode:
    if not (parts := _LABEL.fullmatch(label)):
        return Timecode()
    hours, minutes, seconds, frames = map(int, parts.group(1, 2, 3, 5))
    minutes += 60 * hours
    base = round(fps)
    drop_frame = parts[4] != ":" and base % 30 == 0 and fps.denominator > 1
    # At 29.97, labels 00 and 01 are skipped at the start of each minute but every tenth.
    skipped = base // 15 * (minutes - minutes // 10) if drop_frame else 0
    return Timecode((60 * minutes + seconds) * base + frames - skipped, drop_frame)
