"""The files and folders that a person names, as one recording."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from textlapse import progress
from textlapse.core.limits import MAX_DURATION_S, MAX_FILES
from textlapse.core.terminal import listed
from textlapse.core.times import format_time
from textlapse.errors import InputError
from textlapse.video.container import open_input
from textlapse.video.footage import copies_among, is_result, videos_in
from textlapse.video.ordering import Take, chronological, in_number_order, in_recording_order
from textlapse.video.scanning import claimed_duration_s
from textlapse.video.source import Source, probe

log = logging.getLogger(__name__)

_MOST_EXPLAINED = 5
_MOST_NAMED = 50


class _Opened(NamedTuple):
    source: Source
    claimed_s: float


def playing_order(paths: Sequence[Path]) -> list[Path]:
    """The named files in the order in which they play."""
    return in_recording_order(in_number_order(paths))


def gather(paths: Sequence[Path]) -> tuple[Source, ...]:
    """Probe the files, and the footage in the folders. Only a folder's unreadable files are left out."""
    ordered = playing_order(paths)
    if ordered != in_recording_order(paths):
        log.warning("Playing the files in the order of their numbers: %s.", listed(ordered, 12))
    folders = set(filter(os.path.isdir, ordered))
    files = [path for path in ordered if path not in folders]
    taken = set(map(os.path.realpath, files))
    footage = {}
    for folder in dict.fromkeys(path for path in ordered if path in folders):
        footage[folder] = [video for video in _footage(folder) if os.path.realpath(video) not in taken]
        taken.update(map(os.path.realpath, footage[folder]))
    if (count := len(files) + sum(map(len, footage.values()))) > MAX_FILES:
        raise InputError(f"{count:,} videos are past the limit of {MAX_FILES:,}: give a part of them.")
    if count == 1 and files:
        return (probe(files[0]),)

    named = iter(progress.mapped("Opening", _open, files))
    opened: list[_Opened] = []
    for path in ordered:
        opened += _open_folder(path, footage.pop(path, [])) if path in folders else [next(named)]
    check_duration(sum(own.claimed_s for own in opened))
    return tuple(own.source for own in opened)


def check_duration(duration_s: float) -> None:
    """Refuse a recording that is past the limit."""
    if round(duration_s, 1) > MAX_DURATION_S:
        raise InputError(
            f"The videos last {format_time(duration_s)} together, "
            f"which is more than {MAX_DURATION_S // 3600} hours: give a part of them."
        )


def _footage(folder: Path) -> list[Path]:
    videos = videos_in(folder)
    results = set(filter(is_result, videos))
    if len(results) == len(videos):
        raise InputError(
            f"{folder} holds only earlier results of textlapse: to shorten those, name the files."
            if results
            else f"{folder} holds no video: check the folder, or name the files."
        )
    copies = copies_among([video for video in videos if video not in results], folder)
    for passed, kind in ((results, "earlier results"), (copies, "copies of other footage")):
        if passed:
            log.info("Passing over %s: %s.", kind, listed(sorted(passed), 3))
    return [video for video in videos if video not in results and video not in copies]


def _open_folder(folder: Path, videos: Sequence[Path]) -> list[_Opened]:
    if not videos:
        return []
    faults: dict[Path, InputError] = {}

    def attempt(path: Path) -> _Opened | None:
        try:
            return _open(path)
        except InputError as error:
            # The traceback would hold on to the file's decoder.
            faults[path] = InputError(str(error))
            return None

    opened = {own.source.path: own for own in progress.mapped("Opening", attempt, videos) if own}
    if not opened:
        raise InputError(f"No video in {folder} can be read. {faults[videos[0]]}")
    for path in list(faults)[:_MOST_EXPLAINED]:
        log.warning("Leaving out a file: %s", faults[path])
    if others := list(faults)[_MOST_EXPLAINED:]:
        log.warning("Also leaving out, as unreadable: %s.", listed(others, _MOST_NAMED))
    ordered = chronological(
        [
            Take(path, own.source.recorded_at, path.stat().st_mtime, own.claimed_s)
            for path, own in opened.items()
        ]
    )
    if len(ordered) > 1:
        first, last = (ordered[end].relative_to(folder) for end in (0, -1))
        log.info("Using %d videos in %s, from %s to %s.", len(ordered), folder, first, last)
    else:
        log.info("Using the one video in %s, %s.", folder, ordered[0].relative_to(folder))
    return [opened[path] for path in ordered]


def _open(path: Path) -> _Opened:
    """With the length that its header claims, which is known long before the measured one."""
    source = probe(path)
    with open_input(path) as container:
        if container.format.name == "avi":  # An unfinished one claims any length.
            return _Opened(source, 0)
        stream = next(stream for stream in container.streams.video if stream.index == source.stream_index)
        first_s = float((stream.start_time or 0) * (stream.time_base or 0))
        return _Opened(source, claimed_duration_s(container, stream, first_s))
