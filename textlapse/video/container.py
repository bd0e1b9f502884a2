"""Opening a file, and nothing but that file, and reading the packets of one of its streams."""

import logging
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from textlapse.core.limits import MAX_DURATION_S
from textlapse.errors import InputError

log = logging.getLogger(__name__)

# Formats that hold their own pictures. Playlists, manifests and scripts name other files and
# addresses for FFmpeg to open, so they are left out.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,live_flv,asf,ogg,mxf,gxf,dv,nut,rm,wtv,dhav,ivf,swf,nsv,gif,apng,"
    "h261,h263,h264,hevc,vvc,av1,obu,m4v,mpegvideo,vc1,dirac,dnxhd,mjpeg,mpjpeg,jpeg_pipe,yuv4mpegpipe"
)
STILLS = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
# FFmpeg looks at the first 5 s. If the picture starts later, it gets the frames' order and shape wrong.
_LONG_LOOK = {"analyzeduration": str(MAX_DURATION_S * 10**6), "probesize": str(256 * 2**20)}


@contextmanager
def open_input(path: Path) -> Iterator[InputContainer]:
    """Open a video file for reading, or raise an InputError that names the cause."""
    try:
        _check_file(path)
        container = _open(path)
        if not any(map(_was_reached, container.streams.video)):
            container.close()
            container = _open(path, **_LONG_LOOK)
    except av.ArgumentError:
        raise InputError(
            f"{path} is not a video: give the video file itself, not a playlist, picture or sound file."
        ) from None
    except FileNotFoundError:
        raise InputError(f"{path} does not exist: check the name and the folder.") from None
    except PermissionError:
        raise InputError(f"{path} may not be read: check its permissions.") from None
    except av.FFmpegError:
        raise InputError(
            f"{path} is not a video, or it was cut short and has no index: use a complete copy of the video."
        ) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the name and the disk.") from None
    with container:
        yield container


def _open(path: Path, **options: str) -> InputContainer:
    options |= {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
    # An absolute path is never taken for a protocol, whatever colons it holds.
    return av.open(str(path.absolute()), "r", container_options=options)


def _was_reached(stream: av.VideoStream) -> bool:
    """Whether FFmpeg's look at the start of the file came to a frame of the stream."""
    codec = stream.codec_context
    return not stream.disposition & STILLS and (codec is None or codec.format is not None)


def fraction(ratio: Any) -> Fraction:
    """A rate or an aspect from PyAV, which has a type of its own for them. An unknown one is 0."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(0)


def _check_file(path: Path) -> None:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{path} is a folder: name the video files in it.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is a pipe or a device, and a video is read twice: save it to a file first.")
    if not status.st_size:
        raise InputError(f"{path} is empty: use a complete copy of the video.")


def packets(
    container: InputContainer, stream_index: int, *, warn: bool = False
) -> Iterator["av.Packet[Any]"]:
    """A stream's packets in file order, as far as it can be read. `warn` tells if that is not all."""
    for stream in container.streams:
        stream.discard = Discard.default if stream.index == stream_index else Discard.all
    byte = 0
    try:
        for packet in container.demux(container.streams[stream_index]):
            if packet.size:
                byte = packet.pos or byte
                yield packet
    except av.FFmpegError:
        if warn:
            share = 100 * byte / (container.size or 1)
            log.warning("%s is damaged: using the first %.0f%% of the file.", container.name, share)
