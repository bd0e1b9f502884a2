"""A plan's sound: at its own pitch and in step with the picture where it can be followed, else silent.

The method is waveform-similarity overlap-add (Verhelst and Roelands, 1993). Each short grain of output
is copied from where the plan says the picture is, so no error builds up through ramps or cuts. It is
moved by up to a few milliseconds to where its waves best continue the grain before.
"""

from collections.abc import Iterator

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.plan import Plan
from textlapse.export.cuts import Uncut
from textlapse.video.sound import SAMPLE_RATE, Samples, SoundReader

AUDIBLE_SPEEDS = (0.25, 2.5)
_FADE_S = 0.12

_HOP = SAMPLE_RATE // 64
_GRAIN = 2 * _HOP
# Far enough each way to line up a whole period of a 50 Hz hum.
_REACH = SAMPLE_RATE // 100
_WINDOW = np.hanning(_GRAIN + 1)[:-1].astype(np.float32)
_FFT_SIZE = 1 << (_GRAIN + 2 * _REACH).bit_length()
# A codec smears a sound over one of its frames, so what was cut can be heard this far outside the cut.
_SMEAR = round(0.025 * SAMPLE_RATE)
_SMEAR_FADE = round(0.008 * SAMPLE_RATE)


def soundtrack(plan: Plan, reader: SoundReader) -> Iterator[Samples]:
    """Yield the output's sound from its start, in short blocks."""
    centre_s = np.arange(int(plan.length_s * SAMPLE_RATE / _HOP) + 2) * _HOP / SAMPLE_RATE
    source_s, uncut = plan.source_time(centre_s), Uncut.of(plan)
    starts = np.rint(source_s * SAMPLE_RATE).astype(int) - _HOP
    gains = _gains(plan.speed_at(centre_s), starts)
    lows = np.where(uncut.start_s > 0, uncut.start_s * SAMPLE_RATE + _SMEAR, -np.inf).tolist()
    highs = (uncut.end_s * SAMPLE_RATE - _SMEAR).tolist()
    silence = np.zeros((2, _GRAIN), np.float32)
    tail, follows = None, None
    for start, gain, own in zip(starts.tolist(), gains.tolist(), uncut.holding(source_s), strict=True):
        if not gain:
            grain, follows = silence, None
        else:
            if follows is not None and abs(start - follows) <= 1:
                start = follows
            elif follows is not None and abs(start - follows) < 4 * _GRAIN:
                start = _best_start(reader, start, follows)
            window = _window(lows[own] - start, highs[own] - start) * gain
            grain, follows = reader.read(start, _GRAIN) * window, start + _HOP
        if tail is not None:
            yield tail + grain[:, :_HOP]
        tail = grain[:, _HOP:]


def _window(low: float, high: float) -> Samples:
    """A grain's shape, which is silent outside its samples `low` to `high`."""
    if low + _SMEAR_FADE <= 0 and high >= _GRAIN + _SMEAR_FADE:
        return _WINDOW
    place = np.arange(_GRAIN)
    inside = np.clip(np.minimum(place - low, high - place) / _SMEAR_FADE, 0, 1)
    return np.asarray(_WINDOW * inside, np.float32)


def _gains(speeds: Floats, starts: np.ndarray) -> Floats:
    """Each grain's level: it rises from the edges of every audible stretch, and from every cut."""
    silent = (speeds < AUDIBLE_SPEEDS[0]) | (speeds > AUDIBLE_SPEEDS[1])
    # A jump further than any audible speed could go is a cut.
    silent[1:] |= np.diff(starts) > 2 * AUDIBLE_SPEEDS[1] * _HOP
    place = np.arange(len(speeds))
    since = place - np.maximum.accumulate(np.where(silent, place, -np.inf))
    until = np.minimum.accumulate(np.where(silent, place, np.inf)[::-1])[::-1] - place
    risen = np.minimum(np.minimum(since, until) * _HOP / SAMPLE_RATE / _FADE_S, 1)
    gains = np.sin(risen * np.pi / 2) ** 2
    # The output's own ends get the shortest fade that does not click.
    gains[:1] = gains[-2:] = 0
    return np.asarray(gains)


def _best_start(reader: SoundReader, planned: int, follows: int) -> int:
    """The start near `planned` whose sound is most like that at `follows`, which would join perfectly."""
    if abs(planned - follows) <= _REACH:
        return follows
    model = reader.read(follows, _GRAIN) * _WINDOW
    around = reader.read(planned - _REACH, _GRAIN + 2 * _REACH)
    spectrum = (np.fft.rfft(around, _FFT_SIZE) * np.fft.rfft(model, _FFT_SIZE).conj()).sum(axis=0)
    likeness = np.fft.irfft(spectrum)[: 2 * _REACH + 1]
    return planned - _REACH + int(likeness.argmax()) if likeness.any() else planned
