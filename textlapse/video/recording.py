"""Several files as one recording."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from textlapse.errors import InputError
from textlapse.video.source import Source, probe
from textlapse.video.spool import open_spool

# GX010042 is chapter 1 of recording 42. Older cameras start at GOPR0042 and go on with GP010042.
_GOPRO_NAME = re.compile(r"G(?:OPR|[HXLSP](?P<chapter>\d\d))(?P<recording>\d{4})", re.IGNORECASE)


def probe_recording(paths: Sequence[Path]) -> tuple[Source, ...]:
    """Probe files that play one after another, in the order given."""
    if not paths:
        raise InputError("No video was given: name at least one file.")
    return tuple(probe(path) for path in paths)


@contextmanager
def spooled(recording: Sequence[Source], folder: Path) -> Iterator[tuple[Source, ...]]:
    """The recording, for work that reads it twice. The second reading reuses frames kept in `folder`."""
    with open_spool(folder) as spool:
        yield tuple(replace(source, spool=spool) for source in recording)


def in_recording_order(paths: Sequence[Path]) -> list[Path]:
    """Sort GoPro chapters by recording, then chapter, among the places they hold. Other files stay put."""
    keys = {
        place: (int(name["recording"]), int(name["chapter"] or 0))
        for place, path in enumerate(paths)
        if (name := _GOPRO_NAME.fullmatch(path.stem))
    }
    chapters = iter(sorted(keys, key=keys.__getitem__))
    return [paths[next(chapters) if place in keys else place] for place in range(len(paths))]


def edges_s(recording: Sequence[Source]) -> list[float]:
    """When each file starts on the recording's timeline, and when the last one ends."""
    return [0.0, *accumulate(source.duration_s for source in recording)]
