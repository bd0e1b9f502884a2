"""The report's preview and thumbnails. Both show only what the result shows, and are of bounded size."""

import io
import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from textlapse.core.plan import Plan
from textlapse.export.frame_times import frame_times
from textlapse.export.soundtrack import soundtrack
from textlapse.export.video import with_progress
from textlapse.video import AudioTracks, SoundReader, Source, read_frames, to_array, write_mp4
from textlapse.video.output import output_fps, output_size
from textlapse.video.pictures import fit

_PREVIEW_SIDE_PX = 432
_PREVIEW_CRF = 32
_MOST_FPS = 15
_MOST_FRAMES = 1200
# Sound costs by the second, however few the frames.
_LONGEST_WITH_SOUND_S = 120
_THUMBNAIL_SIDE_PX = 256
_JPEG_QUALITY = 72


@dataclass(frozen=True)
class Preview:
    """The small video that is embedded in the page."""

    mp4: bytes
    size: tuple[int, int]
    fps: float
    sound_left_out: bool


@dataclass(frozen=True)
class Thumbnail:
    """A frame of the result, and its time there."""

    jpeg: bytes
    result_s: float


def make_preview(plan: Plan, recording: Sequence[Source], audio_track: AudioTracks) -> Preview:
    """Every nth frame of the result, at the result's own times. It is not stabilised."""
    fps = output_fps(recording)
    fps /= max(math.ceil(fps / _MOST_FPS), math.ceil(plan.length_s * fps / _MOST_FRAMES))
    size = _within(recording, _PREVIEW_SIDE_PX)
    time_s, tolerance_s = frame_times(plan, recording, fps)
    pictures = read_frames(recording, time_s, size=size, tolerance_s=tolerance_s)
    reader = SoundReader(recording, audio_track)
    with closing(pictures), closing(reader), TemporaryDirectory() as folder:
        too_long = plan.length_s > _LONGEST_WITH_SOUND_S
        sound = soundtrack(plan, reader) if reader.has_sound and not too_long else None
        path = Path(folder) / "preview.mp4"
        write_mp4(
            path, with_progress(pictures, len(time_s)), size=size, fps=fps, crf=_PREVIEW_CRF, sound=sound
        )
        return Preview(path.read_bytes(), size, float(fps), reader.has_sound and too_long)


def make_thumbnails(plan: Plan, recording: Sequence[Source], result_s: Sequence[float]) -> list[Thumbnail]:
    """The result's frame nearest to each of the times, which may come in any order."""
    fps = output_fps(recording)
    time_s, _ = frame_times(plan, recording, fps)
    wanted = np.minimum(np.rint(np.multiply(result_s, float(fps))).astype(int), len(time_s) - 1)
    frames, places = np.unique(wanted, return_inverse=True)
    size = _within(recording, _THUMBNAIL_SIDE_PX)
    thumbnails = []
    with closing(read_frames(recording, time_s[frames], size=size, layout="rgb24")) as pictures:
        for frame, picture in zip(frames.tolist(), pictures, strict=True):
            jpeg = io.BytesIO()
            Image.fromarray(to_array(picture)).save(jpeg, "JPEG", quality=_JPEG_QUALITY, optimize=True)
            thumbnails.append(Thumbnail(jpeg.getvalue(), float(frame / fps)))
    return [thumbnails[place] for place in places]


def _within(recording: Sequence[Source], side_px: int) -> tuple[int, int]:
    size = output_size(recording)
    return fit(size, (side_px, side_px)) if max(size) > side_px else size
