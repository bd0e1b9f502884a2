"""The three verbs. Faults that the caller can act on are raised as TextlapseError."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from pathlib import Path

from textlapse import methods
from textlapse.clock import parse_time
from textlapse.errors import InputError
from textlapse.export.encoding import encoding
from textlapse.export.video import write_video
from textlapse.files import PathLike
from textlapse.job import Job
from textlapse.outputs import check_output
from textlapse.pace.marks import Marks, Stretches
from textlapse.pace.target import check_request
from textlapse.planfile import check_plan, read_plan, write_plan
from textlapse.plans import Plan
from textlapse.text import parse_steps
from textlapse.video import Source, in_recording_order, probe_recording
from textlapse.video.sound import check_track
from textlapse.wishes import read_wishes

Videos = PathLike | Sequence[PathLike] | Sequence[Source]

_log = logging.getLogger(__name__)

_VIDEO_SUFFIXES = (".mp4", ".m4v")
# By module and function, since each needs a library that nothing else should wait for.
_DOCUMENTS = {
    ".html": ("report", "write_report"),
    ".otio": ("timeline", "write_otio"),
    ".fcpxml": ("timeline", "write_fcpxml"),
}


def make(
    videos: Videos,
    output: PathLike | None = None,
    *,
    text: str | None = None,
    text_file: PathLike | None = None,
    posts: PathLike | None = None,
    length: float | str | None = None,
    speed: float | None = None,
    max_speed: float | None = None,
    keep: Stretches = (),
    drop: Stretches = (),
    avoid: str | Sequence[str] = (),
    speech: bool = False,
    audio_track: int | None = None,
    subtitles: bool = True,
    scorer: str | None = None,
    style: str = "fastforward",
    weights: PathLike | None = None,
    device: str = "auto",
    size: int | tuple[int, int] | None = None,
    fps: float | Fraction | None = None,
    quality: int = 21,
    captions: bool = False,
    preview: bool = False,
    report: bool | PathLike = False,
    overwrite: bool = False,
) -> Plan:
    """Analyse, plan and render, and return the plan. It takes the options of `plan` and of `render`.

    The output is `NAME-short.mp4` in the current folder unless named. `report` also writes a web page
    about the result, beside it or where named.
    """
    recording = _probe(videos)
    paths = [source.path for source in recording]
    output = default_output(paths) if output is None else Path(output)
    inputs = [*paths, *_paths(text_file, posts, weights)]
    check_output(output, _VIDEO_SUFFIXES, inputs, overwrite)
    pages = _paths(output.with_suffix(".html") if report is True else report)
    for page in pages:
        check_output(page, (".html",), inputs, overwrite)
    options = encoding(recording, size, fps, quality, audio_track, preview)
    result = plan(
        recording,
        text=text,
        text_file=text_file,
        posts=posts,
        length=length,
        speed=speed,
        max_speed=max_speed,
        keep=keep,
        drop=drop,
        avoid=avoid,
        speech=speech,
        audio_track=audio_track,
        subtitles=subtitles,
        scorer=scorer,
        style=style,
        weights=weights,
        device=device,
    )
    write_video(result, output, recording=recording, captions=captions, **options)
    for page in pages:
        _write_document(result, page, recording, audio_track)
        _log.info("Wrote the report %s.", page)
    return result


def plan(
    videos: Videos,
    output: PathLike | None = None,
    *,
    text: str | None = None,
    text_file: PathLike | None = None,
    posts: PathLike | None = None,
    length: float | str | None = None,
    speed: float | None = None,
    max_speed: float | None = None,
    keep: Stretches = (),
    drop: Stretches = (),
    avoid: str | Sequence[str] = (),
    speech: bool = False,
    audio_track: int | None = None,
    subtitles: bool = True,
    scorer: str | None = None,
    style: str = "fastforward",
    weights: PathLike | None = None,
    device: str = "auto",
    overwrite: bool = False,
) -> Plan:
    """Decide which source time plays at what speed, and save that as `output` (.json) if one is named.

    Args:
        videos: One file, or several that make one recording.
        text: A phrase, or steps one a line. `text_file` is a text or Markdown file, or a saved web page.
        posts: An export of a person's posts, whose interests stand in for a text.
        length: The output's length, as seconds or as "1:30". `speed` gives it as a speed-up instead.
        max_speed: The top speed; by default eight times the average.
        keep: Stretches to play at normal speed, as "12:30-13:10" or (750, 790). `drop` leaves some out.
        avoid: Phrases for what to hurry past.
        speech: Transcribe the sound (of `audio_track`, counted from 1), and use what is said.
        subtitles: Use those in the video or beside it, and keep them in the plan for its result.
    """
    length_s = parse_time(length) if isinstance(length, str) else length
    check_request(length_s, speed, max_speed)
    recording = _probe(videos)
    check_track(recording, audio_track)
    inputs = [*(source.path for source in recording), *_paths(text_file, posts, weights)]
    if output is not None:
        check_output(Path(output), (".json",), inputs, overwrite)
    steps, concepts = read_wishes(text, text_file, posts)
    phrases = tuple(
        step for part in ([avoid] if isinstance(avoid, str) else avoid) for step in parse_steps(part)
    )
    job = Job(recording, steps, concepts, scorer, style, Path(weights) if weights else None, device, phrases)
    job = methods.settle(replace(job, speech=speech, audio_track=audio_track, use_subtitles=subtitles))
    marks = Marks.read(job.duration_s, keep, drop)
    result = methods.run(job, marks.target(length_s, speed, max_speed), marks)
    if output is not None:
        write_plan(result, output)
    return result


def render(
    plan: Plan | PathLike,
    output: PathLike | None = None,
    *,
    overwrite: bool = False,
    size: int | tuple[int, int] | None = None,
    fps: float | Fraction | None = None,
    quality: int = 21,
    audio_track: int | None = None,
    captions: bool = False,
    preview: bool = False,
    subtitles: bool = True,
) -> Plan:
    """Write a plan, or a plan file, as a video (.mp4), a report (.html) or a timeline (.otio, .fcpxml).

    Args:
        size: The shorter side in pixels, or a (width, height) to fit into; by default the source's, up to 4K.
        fps: By default the source's, divided down to 60 or less.
        quality: x264's CRF, from 1 (best) to 51.
        audio_track: Counted from 1; by default the one that a player would choose.
        captions: Show each step's text in the picture.
        preview: Make the video small and quickly: 360p, at up to 15 frames a second.
        subtitles: Write the plan's subtitles as a track, retimed.
    """
    plan_file = None if isinstance(plan, Plan) else plan
    plan = plan if isinstance(plan, Plan) else read_plan(plan)
    check_plan(plan)
    output = default_output(plan.sources) if output is None else Path(output)
    check_output(output, (*_VIDEO_SUFFIXES, *_DOCUMENTS), [*plan.sources, *_paths(plan_file)], overwrite)
    recording = probe_recording(plan.sources)
    written = plan if subtitles else replace(plan, subtitles=())
    if output.suffix.lower() in _DOCUMENTS:
        check_track(recording, audio_track)
        if size or fps or captions or preview:
            _log.warning(
                "--size, --fps, --captions and --preview are for a video, and do not change %s.", output
            )
        _write_document(written, output, recording, audio_track)
    else:
        options = encoding(recording, size, fps, quality, audio_track, preview)
        write_video(written, output, recording=recording, captions=captions, **options)
    return plan


def default_output(sources: Sequence[Path], ending: str = "short.mp4") -> Path:
    return Path(f"{sources[0].stem}-{ending}")


def _write_document(plan: Plan, output: Path, recording: Sequence[Source], audio_track: int | None) -> None:
    module, function = _DOCUMENTS[output.suffix.lower()]
    write = getattr(import_module(f"textlapse.export.{module}"), function)
    # A timeline points at whole files, with all their tracks.
    write(plan, output, recording=recording, **({"audio_track": audio_track} if module == "report" else {}))


def _probe(videos: Videos) -> tuple[Source, ...]:
    given = [videos] if isinstance(videos, str | os.PathLike) else list(videos)
    if not given:
        raise InputError("No video was given. Name at least one file.")
    probed = tuple(video for video in given if isinstance(video, Source))
    return probed or probe_recording(in_recording_order(_paths(*given)))


def _paths(*names: object) -> list[Path]:
    return [Path(name) for name in names if isinstance(name, str | os.PathLike)]
