"""Finding a recording's subtitles: in a file beside each video, or else in a track of its own."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from textlapse.core.terminal import listed
from textlapse.core.times import format_time
from textlapse.core.transcript import Cue, other_language
from textlapse.errors import InputError
from textlapse.extract.cache import Extractor
from textlapse.extract.embeddings import duration_s
from textlapse.extract.speech.cues import cached_cues, joined
from textlapse.extract.speech.sidecars import files_beside
from textlapse.storage.text_files import read_text
from textlapse.text.cues import is_telemetry, tidy
from textlapse.video import Source
from textlapse.video.subtitles import parse_subtitles, read_track

log = logging.getLogger(__name__)

_LARGEST_BYTES = 32 * 2**20


def find_subtitles(recording: Sequence[Source]) -> tuple[Cue, ...]:
    """Each video's subtitles, English ones if there is a choice. Unreadable ones are passed over."""
    beside = files_beside([source.path for source in recording])
    readings: list[str] = []
    chosen = [_choose(source, files, readings) for source, files in zip(recording, beside, strict=True)]
    if readings:
        log.info("Passing over a camera's readings, which are not speech, in %s.", listed(readings))
    if names := [name for name, own in chosen if own]:
        log.info("Using the subtitles in %s. --no-subtitles leaves them out.", listed(names))
    return tuple(joined(recording, [own for _, own in chosen]))


def read_subtitles(path: Path) -> list[Cue]:
    """A SubRip, WebVTT, SBV or ASS file, with each line once."""
    if cues := tidy(parse_subtitles(read_text(path, _LARGEST_BYTES), str(path))):
        return cues
    raise InputError(f"{path} has no timed lines. Save it again as SubRip (.srt).")


def _choose(source: Source, files: Sequence[Path], readings: list[str]) -> tuple[str, list[Cue]]:
    """The best subtitles, if any, and their name. Those that are a camera's readings go into `readings`."""
    foreign: list[tuple[str, list[Cue]]] = []
    for name, cues in _candidates(source, files):
        if not cues:
            continue
        if is_telemetry(cues):
            readings.append(name)
        elif cues[0].start >= duration_s(source):
            log.warning(
                "Passing over %s, which starts at %s, after the video ends. An editor's timeline may start "
                "at one hour: export the subtitles timed from zero.",
                *(name, format_time(cues[0].start)),
            )
        elif other_language(cues):
            foreign.append((name, cues))
        else:
            return name, cues
    return foreign[0] if foreign else ("", [])


def _candidates(source: Source, files: Sequence[Path]) -> Iterator[tuple[str, list[Cue]]]:
    for path in files:
        try:
            cues = read_subtitles(path)
        except InputError as error:
            log.warning("Passing over unreadable subtitles: %s", error)
            continue
        # They are timed by a player's clock, which starts with the sound if that comes first.
        yield str(path), [Cue(cue.start - source.lead_s, cue.end - source.lead_s, cue.text) for cue in cues]
    for stream_index in source.subtitle_streams:
        yield f"stream {stream_index} of {source.path}", _track(source, stream_index)


def _track(source: Source, stream_index: int) -> list[Cue]:
    # Reading a track is a pass over the whole file.
    extractor = Extractor("subtitles", version=4, settings={"stream": stream_index})
    return cached_cues(source.path, extractor, lambda: tidy(read_track(source, stream_index)))
