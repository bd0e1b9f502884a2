"""A plan as one self-contained web page. docs/reference/outputs.md says what is on it."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from textlapse.core.places import Places
from textlapse.core.plan import Plan
from textlapse.core.times import format_time
from textlapse.export.cuts import played_files
from textlapse.export.labels import MISFIT, label
from textlapse.export.report.chart import draw_chart
from textlapse.export.report.media import make_preview
from textlapse.export.report.steps import describe_steps, overview
from textlapse.export.video import check_fit
from textlapse.storage.files import atomic
from textlapse.video import Source, probe_recording
from textlapse.video.recording import edges_s
from textlapse.video.sound import AudioTracks

__all__ = ["write_report"]

_CUT_OUT = "(cut out)"


def write_report(
    plan: Plan, target: Path, *, recording: Sequence[Source] | None = None, audio_track: AudioTracks = None
) -> None:
    """Replace `target` with the report. `recording` is the plan's sources, if already probed."""
    recording = recording or probe_recording(plan.sources)
    check_fit(plan, recording)
    loader = PackageLoader(__name__, "page")
    pages = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    places = Places([source.path for source in recording], [source.duration_s for source in recording])
    played = {source.path for source in played_files(plan, recording)}
    places.names = [
        name if own.path in played else _CUT_OUT for name, own in zip(places.names, recording, strict=True)
    ]
    pages.filters.update(time=format_time, base64=_base64, speed=_speed, place=lambda s: label(places.of(s)))
    script = loader.get_source(pages, "report.js")[0]
    source_s = edges_s(recording)[-1]
    steps = describe_steps(plan, recording)
    reached_s = plan.output_time([segment.start for segment in plan.segments]).tolist()
    page = pages.get_template("report.html").render(
        plan=plan,
        misfit=MISFIT,
        title=label(next(name for name in places.names if name != _CUT_OUT)),
        files=list(zip(map(label, places.names), places.starts_s, strict=True)),
        source_s=source_s,
        steps=steps,
        overview=[] if any(step.thumbnails for step in steps) else overview(plan, recording),
        chart=draw_chart(plan, source_s, steps),
        preview=make_preview(plan, recording, audio_track),
        segments=[
            (round(at_s, 4), round(segment.start, 3), round(segment.speed, 4))
            for at_s, segment in zip(reached_s, plan.segments, strict=True)
        ],
        script=script,
        script_hash=sha256(script.encode()).digest(),
    )
    with atomic(target) as partial:
        partial.write_text(page, encoding="utf-8")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _speed(speed: float) -> str:
    return f"{round(speed, 0 if speed >= 10 else 1 if speed >= 1 else 2):g}\N{MULTIPLICATION SIGN}"
