"""Subtitles as people save them, beside a video and inside it."""

import logging
import os
import shutil

import pytest

from tests import media
from textlapse.core.transcript import Cue
from textlapse.extract import cache
from textlapse.extract.speech.subtitles import find_subtitles, read_subtitles
from textlapse.video import probe_recording

SAID = [Cue(0.5, 1.5, "Sauté the onions, it’s quick."), Cue(2.0, 3.25, "Salt & pepper\nto taste.")]  # noqa: RUF001
SRT = (
    f"1\n00:00:00,500 --> 00:00:01,500\n{SAID[0].text}\n\n2\n00:00:02,000 --> 00:00:03,250\n{SAID[1].text}\n"
)
VTT = f"""WEBVTT - a title
Kind: captions

STYLE
::cue {{ color: red }}

intro
00:00.500 --> 00:01.500 line:80%
<v Cook><i>{SAID[0].text}</i>

NOTE not said

a stray block

00:00:02.000 --> 00:00:03.250
Salt &amp; pepper
to taste."""
ASS = rf"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:02.00,0:00:03.25,Default,,0,0,0,,Salt\h& pepper\Nto taste.
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,not said
Dialogue: 0,0:00:00.10,0:00:03.00,Default,,0,0,0,,{{\p1}}m 0 0 l 100 0 100 100{{\p0}}
Dialogue: 1,0:00:00.50,0:00:01.50,Default,,0,0,0,,{{\an8\i1}}{SAID[0].text}
Dialogue: 0,0:00:00.50,0:00:01.50,Default,,0,0,0,,{{\blur3}}{SAID[0].text}
"""
ROLLING = """WEBVTT
Kind: captions
Language: en

00:00:00.160 --> 00:00:01.990 align:start position:0%
\x20
first<00:00:00.400><c> chop</c><00:00:00.640><c> the</c><00:00:00.900><c> onions</c>

00:00:01.990 --> 00:00:02.000 align:start position:0%
first chop the onions
\x20

00:00:02.000 --> 00:00:03.500 align:start position:0%
first chop the onions
then<00:00:02.400><c> fry</c><00:00:02.800><c> them</c>

00:00:03.500 --> 00:00:03.510 align:start position:0%
then fry them
\x20
"""
RUSSIAN = "Сначала нарежьте лук, а потом обжарьте его на сковороде до золотистого цвета."  # noqa: RUF001
GERMAN = "Zuerst schneiden wir die Zwiebeln und braten sie dann in der Pfanne goldbraun an."


def srt(text):
    return f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return media.make(tmp_path_factory.mktemp("plain") / "plain.mp4", media.PATTERN)


@pytest.fixture
def video(plain, tmp_path):
    return shutil.copy(plain, tmp_path / "Talk [a1].mp4")


def found(*videos):
    return list(find_subtitles(probe_recording(videos)))


@pytest.mark.parametrize(
    "content",
    [
        *(SRT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(SRT.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n")),
        f"\n\n{SRT.rstrip()}".encode(),
        SRT.replace("\n\n", "\n").encode(),
        SRT.replace(",500", ".500").encode(),
        SRT.replace("quick.", "quick.\0").encode(),
        SRT.replace("Salt", '{\\an8}<font color="red"><b>Salt</b></font>').encode(),
        SRT.replace(",500", ",5").replace("00:00:0", "0:").encode(),
        SRT.replace(",500", ":500").encode(),
        *(SRT.replace("02,000 --> ", f"02,000{arrow}").encode() for arrow in (" -> ", "\xa0\u2014>\xa0")),
        SRT.replace("\n2\n", "\n\ufeff1\n").encode(),
        f"{SRT}\n3\n00:00:04,000 --> 00:00:05,000\n [BLANK_AUDIO]\n".encode(),
        f"WEBVTT\n\n{SRT.replace(',500', '.500')}".encode(),
        f"0:00:00.500,0:00:01.500\n{SAID[0].text}\n\n0:00:02.000,0:00:03.250\n{SAID[1].text}\n".encode(),
        VTT.encode("utf-8-sig"),
        ASS.encode(),
    ],
)
def test_every_way_of_saving_gives_the_same_cues(tmp_path, content):
    (tmp_path / "any.srt").write_bytes(content)
    assert read_subtitles(tmp_path / "any.srt") == SAID


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        ("Add ½ cup of water and stir it until the sauce is thick, then bake at 180°C.", "cp1252"),
        ("まず玉ねぎを切って、それからフライパンで炒めます。", "cp932"),
    ],
)
def test_code_pages_are_read(tmp_path, text, encoding):
    (tmp_path / "any.srt").write_bytes(srt(text).encode(encoding))
    assert read_subtitles(tmp_path / "any.srt") == [Cue(1, 2, text)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_terminals_colours_are_taken_out(tmp_path, encoding):
    coloured = "\x1b[38;5;196mAdd\x1b[0m \x1b[1;32m½ cup\x1b(B\x1b[m of water [slowly], then bake at 180°C."
    (tmp_path / "any.srt").write_bytes(srt(coloured).encode(encoding))
    plain = "Add ½ cup of water [slowly], then bake at 180°C."
    assert read_subtitles(tmp_path / "any.srt") == [Cue(1, 2, plain)]


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le", "utf-32-be"])
def test_letters_whose_bytes_look_like_control_codes_are_kept(tmp_path, encoding):
    text = "我希望学好\u5b1b\u5b6d\uff1a"
    (tmp_path / "any.srt").write_bytes(f"\ufeff{srt(text).rstrip()}".encode(encoding))
    assert read_subtitles(tmp_path / "any.srt") == [Cue(1, 2, text)]


@pytest.mark.parametrize(
    "text", ["Lunch is at\n12:30 -> 13:00", "12:30 --> 13:00\nis lunch", "Lap time\n1:23.4 -> 1:22.9"]
)
def test_times_among_a_cues_words_stay_words(tmp_path, text):
    (tmp_path / "any.srt").write_text(f"{srt(text)}\n2\n0:03 -> 0:04\nGoodbye\n\n0:05 -> 0:06\nThe end\n")
    assert read_subtitles(tmp_path / "any.srt") == [
        Cue(1, 2, text),
        Cue(3, 4, "Goodbye"),
        Cue(5, 6, "The end"),
    ]


@pytest.mark.parametrize("converted", [False, True])
def test_rolling_captions_say_each_line_once(tmp_path, converted):
    path = tmp_path / "auto.vtt"
    path.write_text(ROLLING)
    path = media.make(tmp_path / "auto.srt", "-i {}", path) if converted else path
    cues = [(round(cue.start, 2), round(cue.end, 2), cue.text) for cue in read_subtitles(path)]
    assert cues == [(0.16, 2.0, "first chop the onions"), (2.0, 3.51, "then fry them")]


def test_a_line_that_outlasts_an_interjection_keeps_its_end(tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:06,000\nThe code is 12.\n\n2\n00:00:03,000 --> 00:00:03,900\nYes?\n"
    (tmp_path / "any.srt").write_text(cues)
    [cue] = read_subtitles(tmp_path / "any.srt")
    assert (cue.start, cue.end, cue.text) == (1, 6, "The code is 12.\nYes?")


def test_overlapping_lines_take_turns(tmp_path):
    (tmp_path / "any.srt").write_text(SRT.replace("01,500", "03,000"), "utf-8")
    assert [(cue.start, cue.end) for cue in read_subtitles(tmp_path / "any.srt")] == [(0.5, 2), (2, 3.25)]


@pytest.mark.parametrize(
    "ending",
    [
        *(".srt", ".SRT", ".en.vtt", ".en-US.srt", ".eng.sdh.ass", ".mp4.srt", "_en.srt", ".sbv"),
        *(".2.en.srt", ".en.2.srt", ".2_English.srt", ".English (auto-generated).srt", ".English [CC].srt"),
        *(" (English).srt", " [English (auto-generated)].srt", " - English.srt", "_en.sdh.srt"),
        *(".mp4.en.srt", ".Français.srt"),
    ],
)
def test_a_file_beside_the_video_is_found_and_named(video, ending, caplog):
    caplog.set_level(logging.INFO)
    video.with_name(video.stem + ending).write_text(SRT, "utf-8")
    assert found(video) == SAID
    assert video.stem + ending in caplog.text


def test_another_videos_subtitles_are_left(video):
    shutil.copy(video, video.with_suffix(".old.mp4"))
    shutil.copy(video, video.with_suffix(".1.mkv"))
    shutil.copy(video, video.with_suffix(".mov"))
    for tags in (".old", ".old.en", ".1", ".1.en", ".mov", " 2", ".2", "-short"):
        video.with_name(f"{video.stem}{tags}.srt").write_text(SRT, "utf-8")
    assert found(video) == []


def test_english_is_preferred_whatever_the_names(video):
    video.with_suffix(".srt").write_text(srt(GERMAN))
    assert found(video) == [Cue(1, 2, GERMAN)]
    video.with_suffix(".en.forced.srt").write_text(srt("A sign."))
    video.with_suffix(".other.srt").write_text(SRT, "utf-8")
    assert found(video) == SAID


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 9, b"Just some notes.", b"WEBVTT\n"])
def test_an_unreadable_file_is_passed_over(video, content, caplog):
    video.with_suffix(".en.srt").write_bytes(content)
    video.with_suffix(".srt").write_text(SRT, "utf-8")
    assert found(video) == SAID
    assert "unreadable" in caplog.text


def test_subtitles_on_an_editors_timecode_are_passed_over_with_the_cause(video, caplog):
    video.with_suffix(".srt").write_text(SRT.replace("00:00:0", "01:00:0"), "utf-8")
    assert found(video) == []
    assert "starts at 1:00:00.5, after the video ends" in caplog.text


def test_a_drones_position_is_not_taken_for_speech(video):
    readings = "FrameCnt: 1\n2024-05-01 10:00:00.123\n[iso: 100] [latitude: 51.50135] [longitude: -0.14189]"
    video.with_suffix(".SRT").write_text(srt(readings))
    assert found(video) == []


def test_subtitles_that_are_full_of_numbers_are_used(video):
    video.with_suffix(".srt").write_text(srt("85 ℃, 40 µm, 12 V"), "utf-8")
    assert found(video) == [Cue(1, 2, "85 ℃, 40 µm, 12 V")]


@pytest.mark.parametrize(("name", "codec"), [("in.mp4", "mov_text"), ("in.mkv", "srt"), ("in.mkv", "ass")])
def test_a_track_is_read_from_the_first_frame_on(plain, tmp_path, name, codec):
    (tmp_path / "de.srt").write_text(srt(GERMAN))
    (tmp_path / "en.srt").write_text(SRT, "utf-8")
    late = "-output_ts_offset 7" * name.endswith(".mkv")
    arguments = f"-i {{}} -i {{}} -i {{}} -map 0 -map 1 -map 2 -c:v copy -c:s {codec} {late}"
    video = media.make(tmp_path / name, arguments, plain, tmp_path / "de.srt", tmp_path / "en.srt")
    assert found(video) == found(video) == SAID


def test_each_file_of_a_recording_keeps_its_own_within_its_length(plain, video):
    video.with_suffix(".srt").write_text(SRT.replace("03,250", "09,000"), "utf-8")
    assert [(cue.start, cue.end) for cue in found(plain, video, plain)] == [(4.5, 5.5), (6, 8)]


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "srt"), ("a.mp4", "mov_text"), ("a.ts", ""), ("a.flv", "")]
)
def test_subtitles_move_with_a_picture_that_starts_after_the_sound(tmp_path, name, codec, caplog):
    late = tmp_path / "late.srt"
    late.write_text("1\n00:00:05,000 --> 00:00:06,000\nUnseen.\n\n2\n00:00:34,000 --> 00:00:35,000\nSeen.\n")
    inputs = f"-itsoffset 33 {media.PATTERN} -f lavfi -i sine=d=37" + f" -i {{}} -c:s {codec}" * bool(codec)
    video = media.make(tmp_path / name, f"{inputs} -c:v libx264 -fps_mode passthrough", *[late] * bool(codec))
    seen = [Cue(pytest.approx(1, abs=0.1), pytest.approx(2, abs=0.1), "Seen.")]
    assert found(video) == seen * bool(codec)
    late.rename(video.with_suffix(".srt"))
    assert found(video) == seen
    assert probe_recording([video])[0].duration_s == pytest.approx(4, abs=0.01)
    assert not caplog.text


def test_the_work_for_many_files_is_in_proportion_and_told_once(plain, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    videos = [shutil.copy(plain, tmp_path / f"{number}.mp4") for number in range(30)]
    for video in videos:
        video.with_suffix(".srt").write_text(srt(f"This is clip {video.stem} of the day."))
    recording, listed, looked_up = probe_recording(videos), [], []
    scandir, read = os.scandir, cache.read
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    monkeypatch.setattr(cache, "read", lambda entry: looked_up.append(entry) or read(entry))
    assert find_subtitles(recording) == tuple(
        Cue(4 * number + 1, 4 * number + 2, f"This is clip {number} of the day.") for number in range(30)
    )
    assert listed.count(tmp_path) == 1
    assert 0 < len(looked_up) <= 2 * len(videos)
    assert "0.srt and 29 more" in caplog.text
