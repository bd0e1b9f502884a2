"""Several files as one recording."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from textlapse import progress
from textlapse.errors import InputError
from textlapse.video.source import Source, probe
from textlapse.video.spool import open_spool


def probe_recording(paths: Sequence[Path]) -> tuple[Source, ...]:
    """Probe files that play one after another, in the order given."""
    if not paths:
        raise InputError("No video was given: name at least one file.")
    return tuple(progress.mapped("Opening", probe, paths))


@contextmanager
def spooled(recording: Sequence[Source], folder: Path) -> Iterator[tuple[Source, ...]]:
    """The recording, for work that reads it twice. The second reading reuses frames kept in `folder`."""
    with open_spool(folder) as spool:
        yield tuple(replace(source, spool=spool) for source in recording)


def edges_s(recording: Sequence[Source]) -> list[float]:
    """When each file starts on the recording's timeline, and when the last one ends."""
    return [0.0, *accumulate(source.duration_s for source in recording)]
