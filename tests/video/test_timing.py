"""Picture and sound come out at the times at which a player shows them, whatever the file's clock does."""

import logging
import wave

import numpy as np
import pytest

from tests import media
from tests.media import PATTERN, TONE
from textlapse.errors import InputError
from textlapse.video import probe

BEEPS = media.beeps(4)
ON_TIME_S = [0.5, 1.5, 2.5, 3.5]


def check(path, frames=range(120), beeps_s=ON_TIME_S, within_s=0.012):
    output = media.render(path)
    assert media.numbers(media.pictures(output)) == list(frames)
    assert media.onsets_s(media.sound(output)) == pytest.approx(beeps_s, abs=within_s)
    video, audio = media.describe(output)["streams"]
    assert float(audio["duration"]) == pytest.approx(float(video["duration"]), abs=0.002)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("clean.mp4", ""),
        ("late.mp4", "-output_ts_offset 10"),
        ("early.ts", "-c:v libx264 -output_ts_offset -3 -avoid_negative_ts disabled"),
        ("wrap.ts", "-c:v libx264 -output_ts_offset 95440"),
        ("live.webm", "-c:v libvpx -live 1"),
        ("timecode.mp4", "-timecode 01:00:00:00"),
        ("camera.mov", "-ar 8000 -c:a pcm_alaw"),
        ("camera.avi", "-ar 44100 -c:a pcm_s16le -c:v mjpeg -pix_fmt yuvj420p"),
        ("camcorder.avi", "-c:a pcm_s16le -c:v libx264"),
        ("surround.mkv", "-ac 6 -c:a ac3"),
        ("dvd.vob", "-c:a ac3 -bf 2"),
    ],
)
@pytest.mark.sweep
def test_files_that_play_like_a_clean_one(tmp_path, caplog, name, arguments):
    check(media.numbered(tmp_path / name, f"{BEEPS} {arguments}"))
    assert not caplog.records


def test_variable_frame_rate(tmp_path):
    path = media.numbered(tmp_path / "a.mp4", f"{BEEPS} -vf \"select='lt(t,2)+not(mod(n,6))'\" -fps_mode vfr")
    check(path, [*range(60), *np.arange(60, 115) // 6 * 6])


def test_a_header_that_counts_frames_which_are_not_there(tmp_path, caplog):
    path = media.numbered(tmp_path / "a.avi", "-vf \"select='not(mod(n,3))'\" -fps_mode passthrough")
    assert media.numbers(media.pictures(media.render(path))) == list(range(0, 120, 3))
    assert not caplog.records


@pytest.mark.parametrize(("seconds", "beeps_s"), [(2, [0.5, 1.5]), (6, ON_TIME_S)])
def test_the_picture_sets_the_length(tmp_path, seconds, beeps_s):
    check(media.numbered(tmp_path / "a.mp4", media.beeps(seconds)), beeps_s=beeps_s)


def test_sound_that_starts_late_and_has_a_gap(tmp_path):
    gaps = "-af \"aselect='between(t,1,2)+gt(t,3)'\" -c:a pcm_s16le"
    check(media.numbered(tmp_path / "a.mkv", f"{BEEPS} {gaps}"), beeps_s=[1.5, 3.5])


@pytest.mark.parametrize("channels", [4, 10])
def test_a_recorder_with_many_unnamed_channels(tmp_path, channels):
    samples = np.zeros((media.RATE, channels), np.int16)
    samples[:, 0] = 8000 * np.sin(np.arange(media.RATE) * 2 * np.pi * 500 / media.RATE)
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((channels, 2, media.RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    path = media.make(tmp_path / "a.mkv", f"{PATTERN} -i {{}} -t 1 -c:a copy", tmp_path / "a.wav")
    assert media.pitch_hz(media.sound(media.render(path))) == 500


def test_an_edit_list_hides_the_frames_before_a_lossless_cut(tmp_path, caplog):
    whole = media.numbered(tmp_path / "whole.mp4", f"{BEEPS} -g 60")
    check(media.make(tmp_path / "a.mp4", "-ss 1.2 -i {} -c copy", whole), range(36, 120), [0.3, 1.3, 2.3])
    assert not caplog.records


@pytest.mark.parametrize("offset_s", [0, 5000, -50])
@pytest.mark.sweep
def test_jumps_of_a_broadcast_clock_are_closed_up(tmp_path, offset_s):
    def piece(first, start_s):
        arguments = f"{media.beeps(2)} -c:v libx264 -output_ts_offset {start_s}"
        return media.numbered(tmp_path / "piece.ts", arguments, seconds=2, first=first).read_bytes()

    (tmp_path / "a.ts").write_bytes(piece(0, 100) + piece(60, 100 + offset_s))
    check(tmp_path / "a.ts")


def test_a_capture_that_starts_between_keyframes(tmp_path):
    whole = media.numbered(tmp_path / "whole.ts", f"{BEEPS} -c:v libx264 -g 30 -sc_threshold 0").read_bytes()
    (tmp_path / "a.ts").write_bytes(whole[len(whole) // 8 // 188 * 188 :])
    check(tmp_path / "a.ts", range(30, 120), ON_TIME_S[:3])


def test_gopro_chapters_join_without_a_jolt(tmp_path):
    whole = media.numbered(tmp_path / "whole.mp4", f"{BEEPS} -g 30 -bf 0 -sc_threshold 0")
    split = "-i {} -c copy -f segment -segment_time 2 -segment_start_number 1 -reset_timestamps 1"
    media.make(tmp_path / "GX%02d0042.MP4", split, whole)
    check(sorted(tmp_path.glob("GX*")), within_s=0.025)


def test_a_recording_in_which_only_some_files_have_sound(tmp_path):
    mute = media.numbered(tmp_path / "a.mp4", seconds=1)
    long_sound = media.numbered(tmp_path / "b.mkv", f"{BEEPS} -ar 22050", seconds=1, first=30)
    last = media.numbered(tmp_path / "c.mp4", f"{media.beeps(2)} -af adelay=200", seconds=2, first=60)
    check([mute, long_sound, last], beeps_s=[1.5, 2.7, 3.7])


@pytest.mark.parametrize(
    ("name", "arguments"), [("a.mp4", "-movflags +faststart"), ("a.mkv", ""), ("a.avi", "-c:a pcm_u8")]
)
def test_a_truncated_file_is_used_as_far_as_it_goes(tmp_path, caplog, name, arguments):
    path = media.numbered(tmp_path / name, f"{TONE} -g 30 {arguments}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    duration_s = probe(path).duration_s
    assert 1 < duration_s < 3
    assert f"using the {duration_s:.1f} s that can be read, of 4.0 s" in caplog.text
    shown = media.numbers(media.pictures(media.render(path)))
    assert len(shown) == round(duration_s * 30)
    assert shown[:-4] == list(range(len(shown) - 4))


def test_a_recording_in_fragments_that_was_cut_short_is_said_to_be(tmp_path, caplog):
    path = media.numbered(tmp_path / "a.mp4", "-g 5 -movflags frag_keyframe+empty_moov")
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.index(b"mdat", len(whole) // 2) + 20])
    duration_s = probe(path).duration_s
    assert 1 < duration_s < 3
    assert f"cut short: using the {duration_s:.1f} s that can be read." in caplog.text


def test_the_default_sound_track_is_used_and_named_and_another_can_be_chosen(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    tracks = "-map 0 -map 1 -map 2 -disposition:a:0 0 -disposition:a:1 default -metadata:s:a:1 title=Mic"
    path = media.make(tmp_path / "a.mkv", f"{PATTERN} -f lavfi -i sine=f=900:d=4 {TONE} {tracks}")
    assert media.pitch_hz(media.sound(media.render(path))) == 440
    assert "using track 2 'Mic'" in caplog.text
    assert media.pitch_hz(media.sound(media.render(path, audio_track=1))) == 900
    with pytest.raises(InputError, match="no audio track 3: choose from 1 to 2"):
        media.render(path, audio_track=3)
