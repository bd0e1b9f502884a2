"""Finding a recording's subtitles: in a file beside each video, or else in a track of its own."""

import logging
import mimetypes
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from textlapse.clock import format_time
from textlapse.errors import InputError
from textlapse.extract.cache import Extractor
from textlapse.extract.cues import cached_cues
from textlapse.extract.embeddings import duration_s
from textlapse.text.cues import is_telemetry, tidy
from textlapse.text.decoding import read_text
from textlapse.text.markup import folded_name
from textlapse.transcript import Cue, other_language, within
from textlapse.video import Source
from textlapse.video.subtitles import parse_subtitles, read_track

log = logging.getLogger(__name__)

SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".sbv")
# What players and downloaders put between the name and the suffix: "en", "pt-BR", "English", "eng.sdh".
_TAGS = re.compile(r"(\.[a-z]{2,}([-_][a-z0-9]+)*)*|[-_ ]\(?(en|eng|english)(-[a-z]+)?\)?")
_LARGEST_BYTES = 32 * 2**20


def find_subtitles(recording: Sequence[Source]) -> tuple[Cue, ...]:
    """Each video's subtitles, English ones if there is a choice. Unreadable ones are passed over."""
    cues: list[Cue] = []
    for number, source in enumerate(recording):
        if own := _choose(source):
            cues += within(own, duration_s(source), sum(map(duration_s, recording[:number])))
    return tuple(cues)


def read_subtitles(path: Path) -> list[Cue]:
    """A SubRip, WebVTT, SBV or ASS file, with each line once."""
    if cues := tidy(parse_subtitles(read_text(path, _LARGEST_BYTES), str(path))):
        return cues
    raise InputError(f"{path} has no timed lines. Save it again as SubRip (.srt).")


def _choose(source: Source) -> list[Cue]:
    usable: list[tuple[str, list[Cue]]] = []
    for name, read in _candidates(source):
        try:
            cues = read()
        except InputError as error:
            log.warning("Passing over unreadable subtitles: %s", error)
            continue
        if is_telemetry(cues):
            log.info("Passing over %s, which holds a camera's readings rather than speech.", name)
        elif cues and cues[0].start >= duration_s(source):
            log.warning(
                "Passing over %s, which starts at %s, after the video ends. An editor's timeline may start "
                "at one hour: export the subtitles timed from zero.",
                *(name, format_time(cues[0].start)),
            )
        elif cues and other_language(cues):
            usable.append((name, cues))
        elif cues:
            usable = [(name, cues)]
            break
    if not usable:
        return []
    log.info("Using the subtitles in %s. --no-subtitles leaves them out.", usable[0][0])
    return usable[0][1]


def _candidates(source: Source) -> Iterator[tuple[str, Callable[[], list[Cue]]]]:
    for path in files_beside(source.path):
        yield str(path), partial(read_subtitles, path)
    for stream_index in source.subtitle_streams:
        yield f"stream {stream_index} of {source.path}", partial(_track, source, stream_index)


def _track(source: Source, stream_index: int) -> list[Cue]:
    # Reading a track is a pass over the whole file.
    extractor = Extractor("subtitles", version=2, settings={"stream": stream_index})
    return cached_cues(source.path, extractor, lambda: tidy(read_track(source, stream_index)))


def files_beside(video: Path) -> list[Path]:
    """The likeliest first. Forced subtitles translate only a few lines, so they come last."""
    stem = folded_name(video.stem)
    alike: dict[str, list[str]] = {}
    with suppress(OSError), os.scandir(video.parent) as entries:
        for entry in entries:
            if (name := folded_name(entry.name)).startswith(stem) and entry.is_file():
                tags = name[len(stem) :].rpartition(".")[0].removeprefix(video.suffix.lower())
                alike.setdefault(tags, []).append(entry.name)
    ranked = [
        ("forced" in tags, not tags.startswith(".en"), len(tags), name)
        for tags, names in alike.items()
        # talk.old.srt belongs to talk.old.mp4, if there is one.
        if _TAGS.fullmatch(tags) and not (tags and any(map(_is_video, names)))
        for name in names
        if name.lower().endswith(SUFFIXES)
    ]
    return [video.with_name(name) for *_, name in sorted(ranked)]


def _is_video(name: str) -> bool:
    return (mimetypes.guess_type(name)[0] or "").startswith("video/")
