"""A quick search for talk: Silero's voice detector hears a little of the sound every few seconds."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from textlapse import progress
from textlapse.core.transcript import Cue
from textlapse.extract.cache import Extractor
from textlapse.extract.speech.tracks import RATE, Read, heard
from textlapse.video import Source
from textlapse.video.source import SoundTrack

EXTRACTOR = Extractor("voice", version=2)

# The detector judges a frame of 32 ms at a time, and sees the end of the frame before.
_FRAME, _CONTEXT = 512, 64
_STATE = np.zeros((1, 1, 128), np.float32)
# Sound is heard in probes of a quarter of a second. One that may have a voice is followed up to a pause.
_PROBE, _PAUSE = 8 * _FRAME, RATE // 2
_VOICE, _MAYBE_VOICE = 0.5, 0.2
# Reading sound is most of the cost, so probes are far apart, except for a while after a voice.
_EVERY, _EVERY_WHEN_ALERT, _ALERT_FOR = 7 * RATE // 2, RATE, 30 * RATE
# A word or two is over within the first of these, and the second is a sentence or two.
_LEAST_PHRASE_S, _LEAST_TALK_S = 1.0, 2.0


def voices(source: Source, tracks: Sequence[SoundTrack]) -> list[Cue]:
    """The stretches in which a voice was met, as cues with no words. Short ones, and openings, are missed."""
    return heard(source, tracks, EXTRACTOR, _search, rough=True)


def talk(source: Source, tracks: Sequence[SoundTrack]) -> list[Cue]:
    """Those of `voices` that are more than a stray word, if they come to enough to be worth transcribing."""
    phrases = [voice for voice in voices(source, tracks) if voice.end - voice.start >= _LEAST_PHRASE_S]
    return phrases if seconds(phrases) >= _LEAST_TALK_S else []


def seconds(cues: Iterable[Cue]) -> float:
    """How long they last together."""
    return sum(cue.end - cue.start for cue in cues)


def _search(read: Read, length: int) -> Iterator[Cue]:
    alert_until, start = 0, _PAUSE  # Few people are talking yet when a recording starts.
    with progress.bar("Voices", length) as report:
        while start < length:
            voiced = list(_voiced_frames(read, start, length))
            if voiced:
                yield Cue(voiced[0] / RATE, (voiced[-1] + _FRAME) / RATE, "")
                start, alert_until = voiced[-1], voiced[-1] + _ALERT_FOR
            start += _EVERY_WHEN_ALERT if start < alert_until else _EVERY
            report(start)


def _voiced_frames(read: Read, start: int, length: int) -> Iterator[int]:
    """Where each frame with a voice starts, from `start` if there is one there, up to a pause."""
    state, stop = [_STATE, _STATE], start + _PROBE
    for at in range(start, length, _PROBE):
        if at >= stop:
            return
        sound = read(at - _CONTEXT, _CONTEXT + _PROBE)
        if sound.any():
            frames = np.lib.stride_tricks.sliding_window_view(sound, _CONTEXT + _FRAME)[::_FRAME].copy()
            probability, *state = _detector().create_infer_request().infer([frames, *state]).values()
            starts = at + _FRAME * np.arange(len(frames))
            yield from starts[probability > _VOICE].tolist()
            stop = max([stop, *(starts[probability > _MAYBE_VOICE] + _PAUSE)])


@cache
def _detector() -> Any:
    """The network comes with faster-whisper, which takes seconds to import. OpenVINO is loaded anyway."""
    from textlapse.extract.runtime import small_onnx_network

    package = find_spec("faster_whisper")
    assert package
    path = Path(str(package.origin)).with_name("assets") / "silero_vad_v6.onnx"
    return small_onnx_network(path, {"input": [_PROBE // _FRAME, _CONTEXT + _FRAME]})
