"""A plan into an MP4."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path

from textlapse import progress
from textlapse.core.defaults import CRF
from textlapse.core.limits import MAX_DURATION_S
from textlapse.core.plan import Plan
from textlapse.errors import InputError
from textlapse.export.captions import captioned
from textlapse.export.chapters import chapters
from textlapse.export.cuts import played_files
from textlapse.export.frame_times import frame_times
from textlapse.export.soundtrack import soundtrack
from textlapse.export.subtitles import retimed
from textlapse.video import AudioTracks, Picture, SoundReader, Source, probe_recording, read_frames, write_mp4
from textlapse.video.output import output_fps, output_size
from textlapse.video.planes import from_planes, to_planes
from textlapse.video.recording import edges_s
from textlapse.video.sound import check_track

_FPS_RANGE = (Fraction(1, 10), 240)
# x264 takes 0 as lossless, in a profile that browsers and phones do not play.
_CRF_RANGE = (1, 51)
# A plan edited by hand may round the end of the video up.
_OVERRUN_S = 0.5


def write_video(
    plan: Plan,
    target: Path,
    *,
    size: int | tuple[int, int] | None = None,
    fps: Fraction | None = None,
    crf: int = CRF,
    audio_track: AudioTracks = None,
    captions: bool = False,
    recording: Sequence[Source] | None = None,
) -> None:
    """Render a plan, with the subtitles that it lists, replacing `target`.

    `size` is the shorter side, or a box to fit into. `audio_track` counts from 1. `recording` is the
    plan's sources, if they have been probed already.
    """
    recording = recording or probe_recording(plan.sources)
    check_options(recording, size=size, fps=fps, crf=crf, audio_track=audio_track)
    check_fit(plan, recording)
    frame_size = output_size(recording, size)
    fps = Fraction(fps or output_fps(recording))
    time_s, tolerance_s = frame_times(plan, recording, fps, output_fps(recording))
    count = len(time_s)
    pictures = read_frames(recording, time_s, size=frame_size, tolerance_s=0 if plan.steady else tolerance_s)
    shown = _steadied(pictures) if plan.steady else pictures
    with closing(pictures), closing(SoundReader(recording, audio_track)) as reader:
        write_mp4(
            target,
            with_progress(captioned(plan, shown, frame_size, fps) if captions else shown, count),
            size=frame_size,
            fps=fps,
            crf=crf,
            sound=soundtrack(plan, reader) if reader.has_sound else None,
            chapters=() if plan.personal and not captions else chapters(plan, float(count / fps)),
            subtitles=retimed(plan, plan.subtitles or (), float(count / fps)),
            recorded_at=next(
                (own.recorded_at for own in played_files(plan, recording) if own.recorded_at), None
            ),
        )


def check_options(
    recording: Sequence[Source],
    *,
    size: int | tuple[int, int] | None = None,
    fps: Fraction | None = None,
    crf: int = CRF,
    audio_track: AudioTracks = None,
) -> None:
    """Raise InputError for options that `write_video` would refuse, without reading the video."""
    output_size(recording, size)
    if fps is not None and not _FPS_RANGE[0] <= fps <= _FPS_RANGE[1]:
        raise InputError(f"A frame rate of {float(fps):g} cannot be written: choose one from 0.1 to 240.")
    if not _CRF_RANGE[0] <= crf <= _CRF_RANGE[1]:
        raise InputError(f"A quality (CRF) of {crf} cannot be written: choose from 1 (best) to 51.")
    check_track(recording, audio_track)


def check_fit(plan: Plan, recording: Sequence[Source]) -> None:
    """Raise InputError unless the plan can be played from this recording."""
    if not plan.segments:
        raise InputError("The plan has no segments: add one, or make the plan again.")
    start_s, end_s, duration_s = plan.segments[0].start, plan.segments[-1].end, edges_s(recording)[-1]
    if start_s < 0 or end_s > duration_s + _OVERRUN_S:
        raise InputError(
            f"The plan runs from {start_s:g} s to {end_s:g} s, but the video lasts {duration_s:g} s: "
            "correct its segments, or make the plan again."
        )
    if plan.length_s > MAX_DURATION_S:
        raise InputError(f"The plan's output lasts over {MAX_DURATION_S // 3600} hours: raise its speeds.")


def _steadied(pictures: Iterable[Picture]) -> Iterator[Picture]:
    from textlapse.export.steady import steadied

    return map(from_planes, steadied(map(to_planes, pictures)))


def with_progress(pictures: Iterable[Picture], count: int) -> Iterator[Picture]:
    """The same pictures, counted on a progress bar."""
    with progress.bar("Rendering", count) as advance:
        for done, picture in enumerate(pictures, 1):
            yield picture
            advance(done)
