"""What a video file is: a quick look at its header and first frame, and a closer one on demand."""

import logging
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type
from av.stream import Disposition

from textlapse.core.limits import MAX_DURATION_S, MAX_SIDE_PX
from textlapse.errors import InputError
from textlapse.video.colour import BT709, BT2020
from textlapse.video.container import STILLS, fraction, open_input, packets
from textlapse.video.crop import Crop, read_crop
from textlapse.video.dates import recorded_at
from textlapse.video.index import Index
from textlapse.video.scanning import claimed_duration_s, scan, too_long
from textlapse.video.spool import Spool

log = logging.getLogger(__name__)

# A broadcast capture may start anywhere, so its first keyframe can be this many packets in.
_PACKETS_TO_FIRST_FRAME = 2000
# An encoder's silent run-up puts the sound ahead of the picture by less than this.
_PRIMING_S = 0.15


@dataclass(frozen=True)
class Orientation:
    """What makes a stored picture upright: rows and columns are swapped first, then flipped."""

    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False


@dataclass(frozen=True)
class SoundTrack:
    """One audio stream of a file."""

    stream_index: int
    label: str
    """Its title and language, or nothing."""
    default: bool


@dataclass(frozen=True)
class Source:
    """One video file. `duration_s` and `fps` are measured on first use, by one pass over its packets."""

    path: Path
    stream_index: int
    stored_size: tuple[int, int]
    pixel_aspect: Fraction
    orientation: Orientation
    interlaced: bool
    sound_tracks: tuple[SoundTrack, ...]
    subtitle_streams: tuple[int, ...] = ()
    """Those that hold text rather than pictures, the likeliest to be full English subtitles first."""
    crop: Crop = field(default_factory=Crop)
    lead_s: float = 0.0
    """How long a player has been playing the file's sound when the picture starts."""
    recorded_at: datetime | None = None
    """When it was recorded, with a time zone, if the file tells and the camera's clock was set."""
    spool: Spool | None = field(default=None, compare=False)
    """Where to set aside the frames that would be costly to decode a second time."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height as shown: cropped, upright, in square pixels."""
        return self.shown_size(self.crop.inside(self.stored_size), self.pixel_aspect)

    def shown_size(self, stored_size: tuple[int, int], pixel_aspect: Fraction) -> tuple[int, int]:
        """A stored size with square pixels, and upright."""
        width, height = max(round(stored_size[0] * pixel_aspect), 1), stored_size[1]
        return (height, width) if self.orientation.transposed else (width, height)

    @property
    def duration_s(self) -> float:
        return self.index.duration_s

    @property
    def fps(self) -> Fraction:
        return self.index.fps

    @cached_property
    def index(self) -> Index:
        return scan(self.path, self.stream_index, self.interlaced)


def probe(path: Path) -> Source:
    """Look at a file's header and first frame. Raises InputError if it is no usable video."""
    with open_input(path) as container:
        stream = _moving_stream(path, container)
        _check_size(path, stream.codec_context.width, stream.codec_context.height)
        frame = _first_frame(path, container, stream)
        _check_size(path, frame.width, frame.height)
        _check_colour(path, stream, frame)
        first_s = (frame.pts or 0) * float(stream.time_base or 0)
        if claimed_duration_s(container, stream, first_s) > MAX_DURATION_S and container.format.name != "avi":
            raise too_long(path)
        lead_s = 0 if container.start_time is None else first_s - container.start_time / av.time_base
        return Source(
            path=path,
            stream_index=stream.index,
            stored_size=(frame.width, frame.height),
            pixel_aspect=fraction(stream.sample_aspect_ratio) or Fraction(1),
            orientation=_orientation(frame),
            interlaced=bool(frame.interlaced_frame),
            sound_tracks=_sound_tracks(path, container),
            subtitle_streams=_subtitle_streams(container),
            crop=read_crop(stream, (frame.width, frame.height)),
            lead_s=lead_s if lead_s > _PRIMING_S else 0.0,
            recorded_at=recorded_at(container.metadata, stream.metadata),
        )


def _moving_stream(path: Path, container: InputContainer) -> av.VideoStream:
    streams = [stream for stream in container.streams.video if not stream.disposition & STILLS]
    if not streams:
        holds = "only cover art" if container.streams.video else "no video stream"
        raise InputError(f"{path} has {holds}: give a file with moving pictures.")
    readable = [stream for stream in streams if stream.codec_context is not None]
    if not readable:
        raise InputError(f"{path} is in a video codec that cannot be read: convert it to H.264 first.")

    def merit(stream: av.VideoStream) -> tuple[bool, bool, int]:
        default = bool(stream.disposition & Disposition.default)
        return _moves(path, stream.index), default, stream.codec_context.width * stream.codec_context.height

    return max(readable, key=merit) if len(readable) > 1 else readable[0]


def _moves(path: Path, stream_index: int) -> bool:
    """Whether a stream has a second frame soon after its first. Cover art is not always flagged."""
    with open_input(path) as container:
        pictures = container.demux(*container.streams.video)
        early = islice(pictures, _PACKETS_TO_FIRST_FRAME)
        own = (packet for packet in early if packet.size and packet.stream_index == stream_index)
        try:
            return len(list(islice(own, 2))) == 2
        except av.FFmpegError:
            return False


def _first_frame(path: Path, container: InputContainer, stream: av.VideoStream) -> av.VideoFrame:
    decoder = stream.codec_context
    decoder.thread_count = 1
    decoder.options = {"skip_loop_filter": "all"}
    coming = islice(packets(container, stream.index), _PACKETS_TO_FIRST_FRAME)
    for packet in coming:
        try:
            frames = decoder.decode(packet)
            if not frames and packet.is_keyframe:
                # Draining gets a keyframe out without decoding the frames that would push it out.
                frames = decoder.decode(None)
                decoder.flush_buffers()
                if not frames:
                    decoder.decode(packet)
        except av.FFmpegError:
            decoder.flush_buffers()
            continue
        if frames:
            if next(coming, None) is None:
                raise InputError(f"{path} is a still image: give a file with moving pictures.")
            return frames[0]
    raise InputError(f"{path} has no picture that can be decoded: it may be damaged or copy-protected.")


def _check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PX:
        raise InputError(
            f"{path} is {width}x{height}, past the limit of {MAX_SIDE_PX} a side: scale it down."
        )


def _check_colour(path: Path, stream: av.VideoStream, frame: av.VideoFrame) -> None:
    """Other profiles of Dolby Vision rest on an ordinary picture, which is tagged as such."""
    tag = stream.codec_context.codec_tag
    dolby = tag in ("dvh1", "dvhe") or frame.side_data.get(Type.DOVI_RPU_BUFFER) is not None
    if dolby and frame.colorspace not in (BT709, BT2020):
        raise InputError(
            f"{path} is Dolby Vision profile 5, whose colours cannot be read: convert it to HDR10 or SDR."
        )


def _orientation(frame: av.VideoFrame) -> Orientation:
    matrix = frame.side_data.get(Type.DISPLAYMATRIX)
    if matrix is None:
        return Orientation()
    # The matrix takes a stored point (x, y) to (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)


def _subtitle_streams(container: InputContainer) -> tuple[int, ...]:
    ranked = sorted(
        (bool(stream.disposition & Disposition.forced), stream.language not in ("en", "eng"), stream.index)
        for stream in container.streams.subtitles
        if stream.codec_context is not None and stream.codec_context.codec.text_sub
    )
    return tuple(index for *_, index in ranked)


def _sound_tracks(path: Path, container: InputContainer) -> tuple[SoundTrack, ...]:
    # Phones store spatial sound, which has no decoder here, beside a stereo track.
    readable = [stream for stream in container.streams.audio if stream.codec_context is not None]
    if container.streams.audio and not readable:
        log.warning("%s has sound in a codec that cannot be read, so it is taken as silent.", path)
    return tuple(map(_sound_track, readable))


def _sound_track(stream: av.AudioStream) -> SoundTrack:
    names = (stream.metadata.get("title"), stream.language)
    label = ", ".join(name for name in names if name and name != "und")
    label = label.encode(errors="surrogateescape").decode(errors="replace")
    return SoundTrack(stream.index, label, bool(stream.disposition & Disposition.default))
