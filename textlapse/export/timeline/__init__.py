"""A plan as a timeline on the original media, to finish in an editor. See docs/reference/outputs.md."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from textlapse.core.plan import Plan
from textlapse.export.labels import label
from textlapse.export.timeline.edit import Edit, conform
from textlapse.export.timeline.fcpxml import as_fcpxml
from textlapse.export.timeline.otio import as_otio
from textlapse.export.video import check_fit
from textlapse.storage.files import atomic
from textlapse.video import Source, probe_recording

__all__ = ["write_fcpxml", "write_otio"]

log = logging.getLogger(__name__)


def write_otio(plan: Plan, target: Path, *, recording: Sequence[Source] | None = None) -> None:
    """Replace `target` with an OpenTimelineIO file. `recording` is the plan's sources, if already probed."""
    _write(as_otio, plan, target, recording)


def write_fcpxml(plan: Plan, target: Path, *, recording: Sequence[Source] | None = None) -> None:
    """Replace `target` with a Final Cut Pro XML file. `recording` is as for `write_otio`."""
    _write(as_fcpxml, plan, target, recording)


def _write(
    document: Callable[[Edit, str], str], plan: Plan, target: Path, recording: Sequence[Source] | None
) -> None:
    recording = recording or probe_recording(plan.sources)
    check_fit(plan, recording)
    if plan.steady:
        log.warning("A timeline does not carry stabilising: turn on your editor's own for these clips.")
    with atomic(target) as partial:
        partial.write_text(document(conform(plan, recording), label(target.stem)), encoding="utf-8")
