"""Several sound tracks, and many files, through one reader."""

import logging
import shutil
from contextlib import closing, contextmanager

import numpy as np
import pytest

from tests import media
from textlapse.errors import InputError
from textlapse.video import SoundReader, probe_recording, sound

PITCHES_HZ = (300, 700, 1100)


def tones(path, level, count=3):
    inputs = (f"-f lavfi -i aevalsrc={level}*sin(2*PI*{hz}*t):s=48000:d=4" for hz in PITCHES_HZ[:count])
    maps = (f"-map {number}" for number in range(count + 1))
    return media.make(path, " ".join([media.PATTERN, *inputs, *maps, "-c:a pcm_s16le"]))


def second(paths, choice, start_s=1):
    with closing(SoundReader(probe_recording(paths), choice)) as reader:
        return np.hstack([reader.read(start_s * media.RATE + at, 480) for at in range(0, media.RATE, 480)])[0]


def levels(samples):
    return np.abs(np.fft.rfft(samples)) / len(samples) * 2


@pytest.mark.parametrize(
    ("choice", "heard"), [(None, [1, 0, 0]), (2, [0, 1, 0]), ([3, 1, 3], [1, 0, 1]), ("all", [1, 1, 1])]
)
def test_chosen_tracks_are_mixed_at_their_own_level(tmp_path, choice, heard):
    mix = second([tones(tmp_path / "a.mkv", 0.2)], choice)
    assert levels(mix)[list(PITCHES_HZ)] == pytest.approx(0.2 * np.array(heard), abs=0.005)


def test_loud_tracks_are_turned_down_and_not_distorted(tmp_path):
    mix = second([tones(tmp_path / "a.mkv", 0.95)], "all")
    assert 0.8 < np.abs(mix).max() < 0.9
    assert np.delete(levels(mix), PITCHES_HZ).max() < 0.002


def test_all_tracks_are_as_many_as_each_file_has(tmp_path):
    paths = [tones(tmp_path / f"{count}.mkv", 0.2, count) for count in (1, 0, 2)]
    heard = [levels(second(paths, "all", start_s))[list(PITCHES_HZ)] > 0.1 for start_s in (1, 5, 9)]
    assert np.sum(heard, axis=1).tolist() == [1, 0, 2]


@pytest.mark.parametrize("choice", [[1, 4], 0, [], "1,2", 1.5])
def test_a_choice_that_cannot_be_met_is_refused(tmp_path, choice):
    with pytest.raises(InputError, match="audio track"):
        second([tones(tmp_path / "a.mkv", 0.2)], choice)


def test_many_files_are_opened_one_at_a_time_and_told_of_once(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    first = tones(tmp_path / "a.mkv", 0.2)
    recording = probe_recording([shutil.copy(first, tmp_path / f"{number}.mkv") for number in range(12)])
    changes, open_input = [], sound.open_input

    @contextmanager
    def counted(path):
        changes.append(1)
        try:
            with open_input(path) as container:
                yield container
        finally:
            changes.append(-1)

    monkeypatch.setattr(sound, "open_input", counted)
    with closing(SoundReader(recording)) as reader:
        assert all(reader.read(at_s * media.RATE, 480).any() for at_s in range(1, 48, 2))
    assert changes == [1, -1] * 12
    assert caplog.text.count("--audio-track all") == 1
