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
from textlapse.core.plan import Plan
from textlapse.core.times import parse_time
from textlapse.errors import InputError
from textlapse.export.delivery import Delivery
from textlapse.export.names import default_output, default_rendering
from textlapse.export.writers import SUFFIXES, chosen_fps, shows_frames, writer
from textlapse.job import Job
from textlapse.keywords import Making, Planning, Rendering, audio_tracks, check_keywords
from textlapse.pace.marks import Marks
from textlapse.pace.target import check_request
from textlapse.storage.files import PathLike
from textlapse.storage.fingerprints import Contents
from textlapse.storage.folders import features_folder
from textlapse.storage.outputs import check_output
from textlapse.storage.plan_file import check_plan, read_plan, write_plan
from textlapse.storage.weights import announce_terms
from textlapse.text.query import read_avoided, read_wishes
from textlapse.video import Source, gather, probe_recording, spooled
from textlapse.video.gathering import check_duration
from textlapse.video.sound import check_track

Videos = PathLike | Sequence[PathLike] | Sequence[Source]

_log = logging.getLogger(__name__)


def make(videos: Videos, output: PathLike | None = None, **options: Unpack[Making]) -> Plan:
    """Analyse, plan and render, and return the plan. It takes the options of `plan` and of `render`.

    The output is `NAME-short.mp4` in the current folder unless named. `report` also writes a web page
    about the result, beside it or where named.
    """
    check_keywords("make", options, Making.__optional_keys__)
    recording, named = _probe(videos, options)
    output = default_output(named) if output is None else Path(output)
    inputs, overwrite = _inputs(recording, options), options.get("overwrite", False)
    check_output(output, SUFFIXES, inputs, overwrite)
    report = options.get("report")
    pages = [
        page for page in _paths(output.with_suffix(".html") if report is True else report) if page != output
    ]
    for page in pages:
        check_output(page, (".html",), inputs, overwrite)
    reads_twice = any(map(shows_frames, [output, *pages]))
    with spooled(recording, features_folder()) if reads_twice else nullcontext(recording) as recording:
        write = writer(output, recording, options)
        result, contents = _plan(recording, options, chosen_fps(output, recording, options))
        delivery = Delivery(overwrite, contents.check_unchanged)
        delivery.write(output, partial(write, result))
        for page in pages:
            write = writer(page, recording, {"audio_track": options.get("audio_track")})
            delivery.write(page, partial(write, result))
    delivery.check_placed()
    for page in pages:
        _log.info("Wrote the report %s.", page)
    return result


def plan(videos: Videos, output: PathLike | None = None, **options: Unpack[Planning]) -> Plan:
    """Decide which source time plays at what speed, and save that as `output` (.json) if one is named.

    `videos` is a file or a folder, or several that make one recording. Give `length` or `speed`, and at most
    one of `text`, `text_file` and `posts`. The other options are `max_speed`, `keep`, `drop`, `avoid`,
    `speech`, `subtitles`, `audio_track`, `scorer`, `style`, `weights`, `device` and `overwrite`.
    `textlapse.keywords.Planning` describes them.
    """
    check_keywords("plan", options, Planning.__optional_keys__)
    recording, _ = _probe(videos, options)
    overwrite = options.get("overwrite", False)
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

    The options are `size`, `fps`, `quality`, `captions`, `preview`, `subtitles`, `audio_track` and
    `overwrite`. `textlapse.keywords.Rendering` describes them. A video that has changed since the plan was
    made is refused.
    """
    check_keywords("render", options, Rendering.__optional_keys__)
    plan_file = None if isinstance(plan, Plan) else Path(plan)
    plan = plan if isinstance(plan, Plan) else read_plan(plan)
    check_plan(plan)
    output = default_rendering(plan.sources, plan_file) if output is None else Path(output)
    overwrite = options.get("overwrite", False)
    check_output(output, SUFFIXES, [*plan.sources, *_paths(plan_file)], overwrite)
    recording = probe_recording(plan.sources)
    contents = Contents(plan.sources)
    contents.check_made(plan)
    durations_s = progress.mapped("Reading", lambda source: source.duration_s, recording)
    plan = replace(plan, fingerprints=contents.fingerprints(durations_s))
    shown = plan if options.get("subtitles", True) else replace(plan, subtitles=())
    delivery = Delivery(overwrite, contents.check_unchanged)
    delivery.write(output, partial(writer(output, recording, options), shown))
    delivery.check_placed()
    return plan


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
    check_track(recording, audio_tracks(options))
    steps, concepts = read_wishes(options.get("text"), options.get("text_file"), options.get("posts"))
    weights = options.get("weights")
    job = Job(
        recording,
        steps,
        concepts,
        scorer=options.get("scorer"),
        style=options.get("style", Job.style),
        weights=Path(weights) if weights else None,
        device=options.get("device", Job.device),
        avoid=read_avoided(options.get("avoid", ())),
        speech=options.get("speech", False),
        audio_track=audio_tracks(options),
        use_subtitles=options.get("subtitles", True),
        fps=fps,
    )
    job = methods.settle(job)
    announce_terms(job.scorer or "", job.weights)
    contents = Contents([source.path for source in recording])
    check_duration(job.duration_s)
    marks = Marks.read(job.duration_s, options.get("keep", ()), options.get("drop", ()))
    result = methods.run(job, marks.target(*_request(options)), marks)
    personal = options.get("posts") is not None
    return replace(result, personal=personal, fingerprints=contents.fingerprints(job.durations_s)), contents


def _request(options: Planning) -> tuple[float | None, float | None, float | None]:
    """The length in seconds, the speed and the top speed."""
    length = options.get("length")
    return (
        parse_time(length) if isinstance(length, str) else length,
        options.get("speed"),
        options.get("max_speed"),
    )


def _inputs(recording: Sequence[Source], options: Planning) -> list[Path]:
    return [
        *(source.path for source in recording),
        *_paths(*map(options.get, ("text_file", "posts", "weights"))),
    ]


def _paths(*names: object) -> list[Path]:
    return [Path(name) for name in names if isinstance(name, str | os.PathLike)]
