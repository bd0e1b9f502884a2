"""Text subtitles through FFmpeg: decoded from a video's track or a subtitle file, and added to an MP4."""

import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

import av
from av.container import InputContainer, OutputContainer
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from textlapse.core.transcript import Cue, other_language
from textlapse.errors import InputError
from textlapse.video.clock import Stretch, shift_at
from textlapse.video.container import open_input, packets
from textlapse.video.source import Source

# FFmpeg decodes every kind of text subtitle into ASS events, whose text follows eight other fields.
_FIELDS_BEFORE_TEXT = 8
_DRAWING = re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}.*?(?=\{[^{}]*\\p0|$)")
_OVERRIDE = re.compile(r"\\([{}])|\{[^{}]*\}")
# FFmpeg takes a cue's times in one form only, and any other for the words of the cue above.
_TIME = r"(?:(\d+):)??(\d\d?):(\d\d?)(?:(?:[.,]|:(?=\d{3}))(\d+))?"
_TIMING = re.compile(rf"(?m)^[^\S\n]*{_TIME}[^\S\n]*[-\u2013\u2014]+ ?>[^\S\n]*{_TIME}(?=\s|$)")
# Above a cue's times there is a blank line, its number, or a blank line and its name.
_CUE_HEAD = re.compile(r"(?:(?:\A|\n[^\S\n]*\n)(?:[^\n>]*\n)?|\n[^\S\n]*\d+[^\S\n]*\n)\Z")
_SBV_TIMING = re.compile(r"(?m)^(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)$")
_WEBVTT_CUE = re.compile(
    r"""^[ \t]*(
        (?:\d+:)?\d+:\d+\.\d+[ \t]*-->.*
        (?:\n(?!(?:\d+\n)?.*\d[ \t]*-->).+)*  # Its lines, up to an empty one or the next cue.
    )""",
    re.MULTILINE | re.VERBOSE,
)
# The encoder describes the track's look from the default style.
_STYLE = b"""[Script Info]
PlayResX: 384
PlayResY: 288

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment
Style: Default,Arial,16,&H00FFFFFF,&H00000000,2
"""
_LONGEST_BYTES = 2000


def read_track(source: Source, stream_index: int) -> list[Cue]:
    """The cues of one of a video's tracks, as they are stored, timed from its first shown frame."""
    with open_input(source.path) as container:
        return list(_cues(container, stream_index, source.index.stretches))


def parse_subtitles(text: str, name: str) -> list[Cue]:
    """The cues of a SubRip, WebVTT, SBV or ASS document, as they are stored. `name` is for messages."""
    # Files that were joined have a byte-order mark at each join.
    text = re.sub("[\0\ufeff]", "", text).lstrip()
    text = _TIMING.sub(_regular_timing, _SBV_TIMING.sub(r"\1 --> \2", text))
    # Files are often renamed from one of these to another, so the content decides.
    kind = "webvtt" if text.startswith("WEBVTT") else "ass" if "\nDialogue:" in text else "srt"
    if kind == "webvtt":
        # FFmpeg stops at the first block that is not a cue.
        text = "\n\n".join(["WEBVTT", *_WEBVTT_CUE.findall(text)])
    try:
        with av.open(io.BytesIO(f"{text}\n".encode()), "r", kind) as container:
            return list(_cues(container, 0, ()))
    except av.FFmpegError:
        raise InputError(f"{name} is damaged. Save it again as SubRip (.srt).") from None


def _regular_timing(timing: re.Match[str]) -> str:
    is_exact = "-->" in timing[0] and timing[4] and timing[8]
    if not is_exact and not _CUE_HEAD.search(timing.string, max(0, timing.start() - 200), timing.start()):
        return timing[0]  # It is among a cue's words: "Lunch is at", "12:30 -> 13:00".
    times = (timing.groups("0")[:4], timing.groups("0")[4:])
    return " --> ".join(f"{h:0>2}:{m:0>2}:{s:0>2}.{fraction:0<3.3}" for h, m, s, fraction in times)


def _cues(container: InputContainer, stream_index: int, stretches: tuple[Stretch, ...]) -> Iterator[Cue]:
    stream = cast(SubtitleStream, container.streams[stream_index])
    tick_s = float(stream.time_base or 0)
    for packet in packets(container, stream_index):
        try:
            events = stream.decode(packet)
        except av.FFmpegError:
            continue
        start_s = (packet.pts or 0) * tick_s
        start_s += shift_at(stretches, packet.pos or 0, start_s) if stretches else 0
        for event in events:
            if isinstance(event, AssSubtitle):
                yield Cue(start_s, start_s + (packet.duration or 0) * tick_s, _plain(event.ass))


def _plain(event: bytes) -> str:
    text = event.decode(errors="replace").split(",", _FIELDS_BEFORE_TEXT)[-1]
    text = _OVERRIDE.sub(lambda code: code[1] or "", _DRAWING.sub("", text).replace("\\{{}", "\\{"))
    # FFmpeg keeps a backslash that is no code from being taken for one, with a word joiner.
    return re.sub(r"\\[Nn]", "\n", text).replace("\\h", " ").replace("\\\u2060", "\\")


class SubtitleWriter:
    """A timed-text track. Cues are in order and without overlap."""

    def __init__(self, container: OutputContainer, cues: Sequence[Cue]) -> None:
        self._container = container
        self._stream = container.add_stream("mov_text")
        self._stream.time_base = self._stream.codec_context.time_base = Fraction(1, 1000)
        self._stream.codec_context.subtitle_header = _STYLE
        self._stream.metadata["language"] = "und" if other_language(cues) else "eng"
        self._waiting = deque(cues)

    def write_until(self, time_s: float) -> None:
        """Write the cues that start before `time_s`."""
        while self._waiting and self._waiting[0].start < time_s:
            cue = self._waiting.popleft()
            # A sample is its length and its text. The encoder is left out: it would obey codes in the text.
            text = cue.text.encode(errors="replace")[:_LONGEST_BYTES].decode(errors="ignore").encode()
            packet = av.Packet(len(text).to_bytes(2) + text)
            packet.stream, packet.time_base = self._stream, Fraction(1, 1000)
            packet.pts = packet.dts = round(cue.start * 1000)
            packet.duration = round(cue.end * 1000) - packet.pts
            packet.is_keyframe = True
            self._container.mux(packet)
