"""The three verbs. Faults that the caller can act on are raised as TextlapseError."""

import logging
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Unpack

from textlapse import methods, progress
from textlapse.core.options import options_of, parse_tracks, with_defaults
from textlapse.core.plan import Plan
from textlapse.core.times import parse_time
from textlapse.errors import InputError
from textlapse.export.delivery import Delivery
from textlapse.export.names import default_output, default_rendering
from textlapse.export.writers import SUFFIXES, VideoOptions, chosen_fps, is_video, shows_frames, writer
from textlapse.extract.speech.subtitles import find_subtitles
from textlapse.job import Job
from textlapse.keywords import Common, Making, Planning, Rendering
from textlapse.pace.marks import Marks
from textlapse.pace.target import check_request
from textlapse.storage.files import PathLike
from textlapse.storage.fingerprints import Contents
from textlapse.storage.folders import features_folder
from textlapse.storage.outputs import check_output
from textlapse.storage.plan_file import check_plan, read_plan, write_plan
from textlapse.storage.weights import announce_terms
from textlapse.text.query import read_avoided, read_query
from textlapse.video import AudioTracks, Source, gather, probe_recording, spooled
from textlapse.video.gathering import check_duration
from textlapse.video.sound import check_track

Videos = PathLike | Sequence[PathLike] | Sequence[Source]

_log = logging.getLogger(__name__)


def make(videos: Videos, output: PathLike | None = None, **options: Unpack[Making]) -> Plan:
    """Analyse, plan and render, and return the plan. It takes the options of `plan` and of `render`.

    The output is `NAME-short.mp4` in the current folder unless named. `report` also writes a web page
    about the result, beside it or where named.
    """
    options = with_defaults("make", options, Making)
    recording, named = _probe(videos, options)
    output = default_output(named) if output is None else Path(output)
    inputs, overwrite = _inputs(recording, options), options["overwrite"]
    check_output(output, SUFFIXES, inputs, overwrite)
    report = options["report"]
    pages = [
        page for page in _paths(output.with_suffix(".html") if report is True else report) if page != output
    ]
    for page in pages:
        check_output(page, (".html",), inputs, overwrite)
    reads_twice = any(map(shows_frames, [output, *pages]))
    with spooled(recording, features_folder()) if reads_twice else nullcontext(recording) as recording:
        audio_track, video = _audio_tracks(options), _video_options(options)
        write = writer(output, recording, audio_track, video)
        result, contents = _plan(recording, options, chosen_fps(output, recording, video))
        delivery = Delivery(overwrite, contents.check_unchanged)
        delivery.write(output, partial(write, result))
        for page in pages:
            write = writer(page, recording, audio_track, VideoOptions())
            delivery.write(page, partial(write, result))
    delivery.check_placed()
    for page in pages:
        _log.info("Wrote the report %s.", page)
    return result


def plan(videos: Videos, output: PathLike | None = None, **options: Unpack[Planning]) -> Plan:
    """Decide which source time plays at what speed, and save that as `output` (.json) if one is named.

    `videos` is a file or a folder, or several that make one recording. Give `length` or `speed`, and at most
    one of `text`, `text_file` and `posts`. `textlapse.keywords.Planning` has every option.
    """
    options = with_defaults("plan", options, Planning)
    recording, _ = _probe(videos, options)
    overwrite = options["overwrite"]
    if output is not None:
        check_output(Path(output), (".json",), _inputs(recording, options), overwrite)
    result, contents = _plan(recording, options)
    if output is None:
        contents.check_unchanged()
    else:
        delivery = Delivery(overwrite, contents.check_unchanged)
        delivery.write(Path(output), partial(write_plan, result, output))
        delivery.check_placed()
    return result


def render(plan: Plan | PathLike, output: PathLike | None = None, **options: Unpack[Rendering]) -> Plan:
    """Write a plan, or a plan file, as a video (.mp4), a report (.html) or a timeline (.otio, .fcpxml).

    `textlapse.keywords.Rendering` has the options. A video that has changed since the plan was made is
    refused.
    """
    options = with_defaults("render", options, Rendering)
    plan_file = None if isinstance(plan, Plan) else Path(plan)
    plan = plan if isinstance(plan, Plan) else read_plan(plan)
    check_plan(plan)
    output = default_rendering(plan.sources, plan_file) if output is None else Path(output)
    overwrite = options["overwrite"]
    check_output(output, SUFFIXES, [*plan.sources, *_paths(plan_file), *_named_files(options)], overwrite)
    recording = probe_recording(plan.sources)
    contents = Contents(plan.sources)
    contents.check_made(plan)
    durations_s = progress.mapped("Reading", lambda source: source.duration_s, recording)
    plan = replace(plan, fingerprints=contents.fingerprints(durations_s))
    write = writer(output, recording, _audio_tracks(options), _video_options(options))
    delivery = Delivery(overwrite, contents.check_unchanged)
    with_subtitles = options["subtitles"] and is_video(output)
    delivery.write(output, lambda: write(_subtitled(plan, recording, with_subtitles)))
    delivery.check_placed()
    return plan


def _subtitled(plan: Plan, recording: Sequence[Source], wanted: bool) -> Plan:
    """A plan that does not list its subtitles takes those of its sources."""
    if not wanted:
        return replace(plan, subtitles=())
    return replace(plan, subtitles=find_subtitles(recording)) if plan.subtitles is None else plan


def _probe(videos: Videos, options: Planning) -> tuple[tuple[Source, ...], list[Path]]:
    """Open the videos, unless the request is wrong whatever they hold. Also return what was named."""
    check_request(*_request(options))
    given = [videos] if isinstance(videos, str | os.PathLike) else list(videos)
    if not given or "" in given:
        raise InputError("No video was given. Name at least one file or folder.")
    if probed := tuple(video for video in given if isinstance(video, Source)):
        return probed, [probed[0].path]
    named = _paths(*given)
    return gather(named), named


def _plan(
    recording: tuple[Source, ...], options: Planning, fps: Fraction | None = None
) -> tuple[Plan, Contents]:
    check_track(recording, _audio_tracks(options))
    steps, concepts = read_query(options["text"], options["text_file"], options["posts"])
    weights = options["weights"]
    job = Job(
        recording,
        steps,
        concepts,
        scorer=options["scorer"],
        style=options["style"],
        weights=Path(weights) if weights else None,
        device=options["device"],
        avoid=read_avoided(options["avoid"]),
        speech=options["speech"],
        audio_track=_audio_tracks(options),
        use_subtitles=options["subtitles"],
        fps=fps,
    )
    job = methods.settle(job)
    announce_terms(job.scorer or "", job.weights)
    contents = Contents([source.path for source in recording])
    check_duration(job.duration_s)
    marks = Marks.read(job.duration_s, options["keep"], options["drop"])
    result = methods.run(job, marks.target(*_request(options)), marks)
    personal = options["posts"] is not None
    return replace(result, personal=personal, fingerprints=contents.fingerprints(job.durations_s)), contents


def _request(options: Planning) -> tuple[float | None, float | None, float | None]:
    """The length in seconds, the speed and the top speed."""
    length = options["length"]
    return parse_time(length) if isinstance(length, str) else length, options["speed"], options["max_speed"]


def _audio_tracks(options: Common) -> AudioTracks:
    chosen = options["audio_track"]
    return parse_tracks(chosen) if isinstance(chosen, str) else chosen


def _video_options(options: Rendering) -> VideoOptions:
    return VideoOptions._make(map(options.get, VideoOptions._fields))


def _named_files(options: Common) -> list[Path]:
    """The files that the options name, which no output may replace."""
    return _paths(*(options.get(name) for name, option in options_of(Making).items() if option.parse is Path))


def _inputs(recording: Sequence[Source], options: Common) -> list[Path]:
    return [*(source.path for source in recording), *_named_files(options)]


def _paths(*names: object) -> list[Path]:
    return [Path(name) for name in names if isinstance(name, str | os.PathLike)]
