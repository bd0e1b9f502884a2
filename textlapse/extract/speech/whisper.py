"""A video's speech as words with their times, heard by Whisper (Radford et al., 2022)."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textlapse import progress
from textlapse.core.terminal import listed
from textlapse.core.threads import in_parallel, stop_if_unwanted, thread_count
from textlapse.core.transcript import Cue, Transcript, within
from textlapse.errors import InputError
from textlapse.extract.cache import Extractor
from textlapse.extract.models import Conversion
from textlapse.extract.speech.cues import cached_cues, joined
from textlapse.video import SAMPLE_RATE, SoundReader, Source
from textlapse.video.sound import AudioTracks, check_track, chosen_tracks, name_tracks
from textlapse.video.source import SoundTrack

log = logging.getLogger(__name__)

Mono = NDArray[np.float32]

RATE = 16_000
MODEL = Conversion(
    name="whisper-base-1",
    repo="openai/whisper-base",
    filename="model.safetensors",
    converter="textlapse.extract.speech.convert_whisper",
)
MODEL_FILES = ("model.bin", "config.json", "vocabulary.json", "tokenizer.json")
_WORDS = Extractor("speech", version=3, settings={"model": MODEL.name})
_VOICED = Extractor("voice", version=1)

# Sound is heard a block at a time, so memory stays flat. A block ends at a lull in its last seconds.
_BLOCK_S, _LULL_WITHIN_S = 120, 15
# Each takes about 250 MB.
_MOST_LISTENERS = 4
# Whisper makes words up when given none, so it hears only what the voice detector passes.
_VOICE = {"min_silence_duration_ms": 600, "speech_pad_ms": 250}
# Another track needs this many times the voice of the one that a player picks, to be heard in its place.
_PLAYED_WEIGHT = 2
# Whisper's authors take a passage beyond these for a guess or a loop.
_LEAST_LOG_PROBABILITY, _MOST_COMPRESSION = -1.0, 2.4
_MOST_WORDS_PER_S = 5
_WINDOW_S = 30
_WORD_TAIL_S = 0.1
_LINE_CHARACTERS, _LINE_PAUSE_S = 80, 0.8


def check(recording: Sequence[Source], audio_track: AudioTracks) -> None:
    """Refuse a track that is not there, or an install without the speech extra."""
    check_track(recording, audio_track)
    if not (find_spec("faster_whisper") and find_spec("transformers")):
        raise InputError('--speech needs the speech extra. In a clone, run: pip install ".[speech]"')


def transcribe(recording: Sequence[Source], audio_track: AudioTracks = None) -> Transcript:
    """What is said in the recording, from the cache if it is there.

    With no choice of track, each file is heard on the one that has its speech.
    """
    by_file, unplayed = [], []
    for source in recording:
        tracks = chosen_tracks(source, audio_track)
        if audio_track is None and len(source.sound_tracks) > 1:
            played, tracks = tracks, (_spoken_track(source, *tracks),)
            if tracks != played:
                unplayed.append(f"{name_tracks(source, tracks)} of {source.path}")
        by_file.append(_heard(source, tracks, _WORDS, hear) if tracks else [])
    if unplayed:
        log.warning(
            "The speech is on %s, which a player does not pick. --audio-track all mixes it into the result.",
            listed(unplayed),
        )
    if silent := [source.path for source, words in zip(recording, by_file, strict=True) if not words]:
        log.warning("No speech was heard in %s.", listed(silent))
    return as_transcript(joined(recording, by_file))


def as_transcript(words: Sequence[Cue]) -> Transcript:
    """Gather words into lines, which end with a sentence, at a pause, or when full."""
    lines: list[Cue] = []
    for word in words:
        last = lines[-1] if lines else None
        if (
            last
            and not last.text.endswith((".", "?", "!", "。"))
            and word.start - last.end < _LINE_PAUSE_S
            and len(last.text + word.text) <= _LINE_CHARACTERS
        ):
            # A word brings its own space, in the languages that have them.
            lines[-1] = Cue(last.start, word.end, last.text + word.text)
        else:
            lines.append(Cue(word.start, word.end, word.text.lstrip()))
    return Transcript(tuple(lines), tuple(words))


def hear(read: Callable[[int, int], Mono], length: int) -> Iterator[Cue]:
    """The words in `length` samples at RATE. `read(start, count)` is asked for each once, in order."""
    _model()  # A first download comes, or fails, before any long work.

    def listen(block: tuple[int, Mono]) -> tuple[int, list[Cue]]:
        start, sound = block
        return start + len(sound), within(list(_words_in(sound)), len(sound) / RATE, start / RATE)

    with progress.bar("Listen", length) as report:
        for stop, words in in_parallel(listen, _blocks(read, length), _listeners()):
            yield from words
            report(stop)


def _blocks(read: Callable[[int, int], Mono], length: int) -> Iterator[tuple[int, Mono]]:
    held, start = np.zeros(0, np.float32), 0
    while start < length:
        stop = min(start + _BLOCK_S * RATE, length)
        held = np.concatenate([held, read(start + len(held), stop - start - len(held))])
        block, held = np.split(held, [len(held) if stop == length else _lull(held)])
        yield start, block
        start += len(block)


def _spoken_track(source: Source, played: SoundTrack) -> SoundTrack:
    """The track that a player picks, unless another has far more voice: a dub has about as much."""

    def voiced_s(track: SoundTrack) -> float:
        spans = _heard(source, [track], _VOICED, _voiced)
        return sum(span.end - span.start for span in spans) * (_PLAYED_WEIGHT if track == played else 1)

    return max(played, *(track for track in source.sound_tracks if track != played), key=voiced_s)


def _heard(
    source: Source,
    tracks: Sequence[SoundTrack],
    extractor: Extractor,
    listen: Callable[[Callable[[int, int], Mono], int], Iterator[Cue]],
) -> list[Cue]:
    """What `listen` finds in the mix of the tracks, from the cache if it is there."""
    numbers = [source.sound_tracks.index(track) + 1 for track in tracks]

    def compute() -> list[Cue]:
        with closing(SoundReader([source], numbers)) as reader:
            return list(listen(partial(_mono, reader), round(source.duration_s * RATE)))

    settings = {**extractor.settings, "tracks": numbers}
    return cached_cues(source.path, replace(extractor, settings=settings), compute)


def _voiced(read: Callable[[int, int], Mono], length: int) -> Iterator[Cue]:
    """The stretches in which the voice detector hears someone, as cues with no words."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    with progress.bar("Voices", length) as report:
        for start, sound in _blocks(read, length):
            for span in get_speech_timestamps(sound, VadOptions(**_VOICE)) if sound.any() else ():
                yield Cue((start + span["start"]) / RATE, (start + span["end"]) / RATE, "")
            report(start + len(sound))


def _mono(reader: SoundReader, start: int, count: int) -> Mono:
    from scipy.signal import resample_poly

    step = SAMPLE_RATE // RATE
    sound = np.nan_to_num(reader.read(start * step, count * step).mean(axis=0))
    return np.asarray(resample_poly(sound, 1, step), np.float32)


def _lull(sound: Mono) -> int:
    """The middle of the quietest quarter of a second near the end."""
    quarter = RATE // 4
    energy = np.square(sound[-_LULL_WITHIN_S * RATE :]).reshape(-1, quarter).sum(axis=1)
    return len(sound) - _LULL_WITHIN_S * RATE + int(energy.argmin()) * quarter + quarter // 2


def _words_in(sound: Mono) -> Iterator[Cue]:
    from faster_whisper.vad import SpeechTimestampsMap, VadOptions, collect_chunks, get_speech_timestamps

    voiced = get_speech_timestamps(sound, VadOptions(**_VOICE, max_speech_duration_s=_WINDOW_S))
    if not voiced:
        return
    windows, _ = collect_chunks(sound, voiced, max_duration=_WINDOW_S)
    edges_s = np.cumsum([0, *map(len, windows)]) / RATE
    passages, _ = _model().transcribe(
        np.concatenate(windows),
        # Each window opens at a pause. Left to find its own way on, Whisper can skip a whole one.
        clip_timestamps=edges_s.repeat(2)[1:-1].tolist(),
        word_timestamps=True,
        # No sampling, so the same sound gives the same words; no memory, so one slip does not spread.
        temperature=0.0,
        beam_size=1,
        condition_on_previous_text=False,
    )
    times, reached_s = SpeechTimestampsMap(voiced, RATE), 0.0
    for passage in passages:
        stop_if_unwanted()
        if passage.avg_logprob > _LEAST_LOG_PROBABILITY and not _loops(passage):
            for word in passage.words:
                # A word's start may reach back over a pause, so its end tells on which side of one it is.
                part = times.get_chunk_index(max(word.start, word.end - _WORD_TAIL_S))
                start_s, end_s = (
                    float(times.get_original_time(at_s, part)) for at_s in (word.start, word.end)
                )
                start_s = max(start_s, voiced[part]["start"] / RATE, reached_s)
                reached_s = max(end_s, start_s + 0.02)
                yield Cue(start_s, reached_s, word.word)


def _loops(passage: Any) -> bool:
    """A trainer or a teacher repeats words too, but at a pace that can be spoken."""
    too_fast = len(passage.words) > _MOST_WORDS_PER_S * (passage.end - passage.start)
    return bool(passage.compression_ratio > _MOST_COMPRESSION and too_fast)


@cache
def _model() -> Any:
    from faster_whisper import WhisperModel

    MODEL.files(*MODEL_FILES)
    threads = {"num_workers": _listeners(), "cpu_threads": thread_count() // _listeners()}
    return WhisperModel(str(MODEL.folder), device="cpu", compute_type="int8", **threads)


def _listeners() -> int:
    """Threads that each hear a block get more done than as many that share one."""
    return min(thread_count(), _MOST_LISTENERS)
