"""A video's sound as the listening models take it, and what they find in it, kept by track."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from textlapse.core.transcript import Cue
from textlapse.extract.cache import Extractor
from textlapse.extract.speech.cues import cached_cues
from textlapse.video import SAMPLE_RATE, SoundReader, Source
from textlapse.video.source import SoundTrack

RATE = 16_000
Mono = NDArray[np.float32]
Read = Callable[[int, int], Mono]
"""From a first sample and a count, both at RATE, to those samples. Reads must move forward."""
Listener = Callable[[Read, int], Iterable[Cue]]
"""Given a way to read the sound, and its length in samples."""

_STEP = SAMPLE_RATE // RATE


def heard(
    source: Source, tracks: Sequence[SoundTrack], extractor: Extractor, listen: Listener, rough: bool = False
) -> list[Cue]:
    """What `listen` finds in the mix of the tracks, from the cache if it is there.

    `rough` sound is resampled by averaging. Importing a proper filter takes longer than a search for talk.
    """
    if not tracks:
        return []
    numbers = [source.sound_tracks.index(track) + 1 for track in tracks]

    def compute() -> list[Cue]:
        with closing(SoundReader([source], numbers)) as reader:

            def read(start: int, count: int) -> Mono:
                sound = np.nan_to_num(reader.read(start * _STEP, count * _STEP).mean(axis=0))
                return np.asarray((_averaged if rough else _filtered)(sound), np.float32)

            return list(listen(read, round(source.duration_s * RATE)))

    settings = {**extractor.settings, "tracks": numbers}
    return cached_cues(source.path, replace(extractor, settings=settings), compute)


def _averaged(sound: Mono) -> Mono:
    return sound.reshape(-1, _STEP) @ np.full(_STEP, 1 / _STEP, np.float32)


def _filtered(sound: Mono) -> Mono:
    from scipy.signal import resample_poly

    return np.asarray(resample_poly(sound, 1, _STEP))
