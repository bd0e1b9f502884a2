"""Writing pictures and sound as H.264 and AAC in an MP4 that browsers and phones play."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from textlapse.core.defaults import CRF
from textlapse.core.threads import thread_count
from textlapse.core.transcript import Cue
from textlapse.errors import TextlapseError
from textlapse.storage.files import atomic
from textlapse.video.colour import BT709
from textlapse.video.pictures import Picture
from textlapse.video.sound import SAMPLE_RATE, Samples
from textlapse.video.subtitles import SubtitleWriter


@dataclass(frozen=True)
class Chapter:
    """A titled span of the output."""

    title: str
    start_s: float
    end_s: float


def write_mp4(
    target: Path,
    pictures: Iterable[Picture | NDArray[np.uint8]],
    *,
    size: tuple[int, int],
    fps: Fraction,
    crf: int = CRF,
    sound: Iterable[Samples] | None = None,
    chapters: Sequence[Chapter] = (),
    subtitles: Sequence[Cue] = (),
    recorded_at: datetime | None = None,
) -> None:
    """Write `target` whole or not at all.

    Pictures are of `size`, which is even: from `read_frames`, or RGB arrays. Sound comes in blocks of any
    length at SAMPLE_RATE, and is trimmed or padded to the picture. `recorded_at` becomes the file's date.
    """
    with _output(target) as container:
        if recorded_at:
            # In UTC, since even a time zone tells something of the place.
            container.metadata["creation_time"] = f"{recorded_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        video = _add_video(container, size, fps, crf)
        audio = None if sound is None else _SoundTrack(container, sound)
        text = SubtitleWriter(container, subtitles) if subtitles else None
        container.set_chapters(
            [
                {
                    "id": number,
                    "start": round(chapter.start_s * 1000),
                    "end": round(chapter.end_s * 1000),
                    "time_base": Fraction(1, 1000),
                    "metadata": {"title": chapter.title},
                }
                for number, chapter in enumerate(chapters, 1)
            ]
        )
        container.start_encoding()
        for number, picture in enumerate(pictures):
            frame = _as_yuv(picture)
            # A decoded frame still carries the source's timing and keyframes.
            frame.pts, frame.duration, frame.time_base = number, 1, 1 / fps
            frame.pict_type = PictureType.NONE
            container.mux(video.encode(frame))
            if audio:
                audio.write_until(round((number + 1) / fps * SAMPLE_RATE))
            if text:
                text.write_until(float((number + 1) / fps))
        container.mux(video.encode(None))
        if audio:
            audio.finish()


@contextmanager
def _output(target: Path) -> Iterator[OutputContainer]:
    try:
        with atomic(target) as partial:
            options = {"movflags": "+faststart"}
            container = av.open(str(partial.absolute()), "w", "mp4", container_options=options)
            try:
                yield container
            except BaseException:
                with suppress(av.FFmpegError):
                    container.close()
                raise
            container.close()
    except OSError as error:
        raise TextlapseError(
            f"{target} could not be written ({error.strerror}): free some space or choose another place."
        ) from error


def _add_video(container: OutputContainer, size: tuple[int, int], fps: Fraction, crf: int) -> av.VideoStream:
    # Captions embedded in the source's frames would be garbled by the change of speed.
    options = {"preset": "veryfast", "crf": str(crf), "a53cc": "0"}
    # Without this, the same pictures give different bytes from run to run on a CPU with AVX-512.
    stream = container.add_stream("libx264", fps, options | {"x264-params": "cpu-independent=1"})
    encoder = stream.codec_context
    encoder.width, encoder.height = size
    encoder.pix_fmt = "yuv420p"
    encoder.colorspace = encoder.color_primaries = encoder.color_trc = BT709
    encoder.color_range = ColorRange.MPEG
    # PyAV's default is slices, which are slower and compress worse. Frame threads wait on each other,
    # so x264 wants three for every two cores.
    encoder.thread_type = "FRAME"
    encoder.thread_count = thread_count() * 3 // 2
    return stream


def _as_yuv(picture: Picture | NDArray[np.uint8]) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(picture, "rgb24") if isinstance(picture, np.ndarray) else picture
    if frame.format.name == "yuv420p":
        return frame
    return frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG)


class _SoundTrack:
    def __init__(self, container: OutputContainer, blocks: Iterable[Samples]) -> None:
        self._container = container
        self._stream = container.add_stream(
            "aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="stereo", bit_rate=160_000
        )
        self._blocks = iter(blocks)
        self._spare: Samples = np.zeros((2, 0), np.float32)
        self._written = 0

    def write_until(self, end: int) -> None:
        while self._written < end:
            if not self._spare.size:
                self._spare = next(self._blocks, np.zeros((2, end - self._written), np.float32))
                continue
            block, self._spare = np.split(self._spare, [end - self._written], axis=1)
            samples = np.ascontiguousarray(np.clip(np.nan_to_num(block), -1, 1), np.float32)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
            frame.sample_rate, frame.pts = SAMPLE_RATE, self._written
            self._container.mux(self._stream.encode(frame))
            self._written += frame.samples

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))
