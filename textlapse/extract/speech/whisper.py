"""A video's speech as words with their times, heard by Whisper (Radford et al., 2022)."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from textlapse import progress
from textlapse.core.threads import in_parallel, stop_if_unwanted, thread_count
from textlapse.core.transcript import Cue, Transcript, within
from textlapse.extract.cache import Extractor
from textlapse.extract.models import Conversion
from textlapse.extract.speech.tracks import RATE, Mono, Read

MODEL = Conversion(
    name="whisper-base-1",
    repo="openai/whisper-base",
    filename="model.safetensors",
    converter="textlapse.extract.speech.convert_whisper",
)
MODEL_FILES = ("model.bin", "config.json", "vocabulary.json", "tokenizer.json")
EXTRACTOR = Extractor("speech", version=3, settings={"model": MODEL.name})
WINDOW_S = 30
"""Whisper hears this much at a time."""

# Sound is heard a block at a time, so memory stays flat. A block ends at a lull in its last seconds.
_BLOCK_S, _LULL_WITHIN_S = 120, 15
# Each takes about 250 MB.
_MOST_LISTENERS = 4
# Whisper makes words up when given none, so it hears only what the voice detector passes.
_VOICE = {"min_silence_duration_ms": 600, "speech_pad_ms": 250}
# Whisper's authors take a passage beyond these for a guess or a loop.
_LEAST_LOG_PROBABILITY, _MOST_COMPRESSION = -1.0, 2.4
_MOST_WORDS_PER_S = 5
_WORD_TAIL_S = 0.1
_LINE_CHARACTERS, _LINE_PAUSE_S = 80, 0.8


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


def hear(read: Read, length: int, language: str | None = None) -> Iterator[Cue]:
    """The words in `length` samples, each read once. With no `language`, each block's is detected."""
    load()  # A first download comes, or fails, before any long work.

    def listen(block: tuple[int, Mono]) -> tuple[int, list[Cue]]:
        start, sound = block
        return start + len(sound), within(list(_words_in(sound, language)), len(sound) / RATE, start / RATE)

    with progress.bar("Listen", length) as report:
        for stop, words in in_parallel(listen, _blocks(read, length), _listeners()):
            yield from words
            report(stop)


def languages(sound: Mono) -> dict[str, float]:
    """The probability of each language, by its code, for one window of talk."""
    return dict(load().detect_language(sound)[2])


def _blocks(read: Read, length: int) -> Iterator[tuple[int, Mono]]:
    held, start = np.zeros(0, np.float32), 0
    while start < length:
        stop = min(start + _BLOCK_S * RATE, length)
        held = np.concatenate([held, read(start + len(held), stop - start - len(held))])
        block, held = np.split(held, [len(held) if stop == length else _lull(held)])
        yield start, block
        start += len(block)


def _lull(sound: Mono) -> int:
    """The middle of the quietest quarter of a second near the end."""
    quarter = RATE // 4
    energy = np.square(sound[-_LULL_WITHIN_S * RATE :]).reshape(-1, quarter).sum(axis=1)
    return len(sound) - _LULL_WITHIN_S * RATE + int(energy.argmin()) * quarter + quarter // 2


def _words_in(sound: Mono, language: str | None) -> Iterator[Cue]:
    from faster_whisper.vad import SpeechTimestampsMap, VadOptions, collect_chunks, get_speech_timestamps

    voiced = get_speech_timestamps(sound, VadOptions(**_VOICE, max_speech_duration_s=WINDOW_S))
    if not voiced:
        return
    windows, _ = collect_chunks(sound, voiced, max_duration=WINDOW_S)
    edges_s = np.cumsum([0, *map(len, windows)]) / RATE
    passages, _ = load().transcribe(
        np.concatenate(windows),
        language=language,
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
def load() -> Any:
    """The model, which is downloaded and converted at its first use."""
    from faster_whisper import WhisperModel

    MODEL.files(*MODEL_FILES)
    threads = {"num_workers": _listeners(), "cpu_threads": thread_count() // _listeners()}
    return WhisperModel(str(MODEL.folder), device="cpu", compute_type="int8", **threads)


def _listeners() -> int:
    """Threads that each hear a block get more done than as many that share one."""
    return min(thread_count(), _MOST_LISTENERS)
