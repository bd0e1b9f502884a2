import os
import pickle
import socket
from fractions import Fraction
from pathlib import Path

import pytest

from tests import media
from tests.media import PATTERN, TONE
from textlapse.errors import InputError
from textlapse.video import in_recording_order, probe


def refusal(path):
    with pytest.raises(InputError) as caught:
        probe(path)
    assert "\n" not in str(caught.value)
    assert str(path) in str(caught.value)
    return str(caught.value)


def test_the_packets_are_scanned_only_when_asked_and_only_once(tmp_path):
    path = media.make(tmp_path / "a.mp4")
    scanned, unscanned = probe(path), probe(path)
    assert scanned.duration_s == 4
    path.unlink()
    assert (pickle.loads(pickle.dumps(scanned)).fps, unscanned.size) == (30, (160, 120))
    with pytest.raises(InputError, match="does not exist"):
        _ = unscanned.duration_s


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
@pytest.mark.parametrize("rate", ["30000/1001", "24000/1001", "30", "25/2", "120000/1001"])
@pytest.mark.sweep
def test_rates_stay_exact(tmp_path, rate, suffix):
    path = media.numbered(tmp_path / f"a.{suffix}", "-c:v libx264", seconds=1, fps=Fraction(rate))
    assert probe(path).fps == Fraction(rate)


def test_things_that_are_not_files_of_video(tmp_path):
    assert "does not exist" in refusal(tmp_path / "missing.mp4")
    assert "is a folder" in refusal(tmp_path)
    assert "cannot be read" in refusal(tmp_path / ("long" * 100))
    os.mkfifo(tmp_path / "pipe.mp4")
    assert "is a pipe" in refusal(tmp_path / "pipe.mp4")
    (tmp_path / "empty.mp4").touch()
    assert "is empty" in refusal(tmp_path / "empty.mp4")
    for name in ("notes.txt", "notes.mp4"):
        (tmp_path / name).write_text("Brown the mince.\n" * 500)
        assert "is not a video" in refusal(tmp_path / name)
    whole = media.make(tmp_path / "whole.mp4")
    (tmp_path / "cut.mp4").write_bytes(whole.read_bytes()[:50_000])
    assert "no index" in refusal(tmp_path / "cut.mp4")


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("a.m4a", TONE, "no video stream"),
        ("a.mp3", TONE, "is not a video"),
        ("a.jpg", f"{PATTERN} -frames:v 1", "picture"),
        ("a.png", f"{PATTERN} -frames:v 1", "picture"),
        ("a.gif", f"{PATTERN} -frames:v 1", "still image"),
        ("wide.mkv", "-f lavfi -i color=s=8200x16:d=0.1 -c:v ffv1", "past the limit"),
        ("day.mp4", "-f lavfi -i color=s=16x16:r=1/1000:d=90000", "more than 24 hours"),
        ("day.mkv", "-f lavfi -i color=s=16x16:r=1/1000:d=90000", "more than 24 hours"),
    ],
)
def test_media_that_cannot_be_used(tmp_path, name, arguments, cause):
    assert cause in refusal(media.make(tmp_path / name, arguments))


def test_cover_art_is_never_the_video(tmp_path):
    cover = media.make(tmp_path / "c.jpg", f"{PATTERN} -s 640x480 -frames:v 1")
    video = media.numbered(tmp_path / "a.mp4")
    both = probe(media.make(tmp_path / "a.mkv", "-i {} -i {} -map 0 -map 1 -c copy", cover, video))
    assert (both.size, both.duration_s) == ((128, 64), pytest.approx(4, abs=0.002))
    song = media.make(tmp_path / "a.m4a", f"{TONE} -i {{}} -c:v copy -disposition:v attached_pic", cover)
    assert "only cover art" in refusal(song)


def test_a_playlist_opens_neither_an_address_nor_another_file(tmp_path):
    media.make(tmp_path / "private.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for target in (f"http://127.0.0.1:{server.getsockname()[1]}/a.ts", "private.ts"):
            hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{target}\n#EXT-X-ENDLIST\n"
            script = f"ffconcat version 1.0\nfile '{target}'\n"
            for name, text in [("a.m3u8", hls), ("a.mp4", hls), ("a.ffconcat", script), ("b.mp4", script)]:
                (tmp_path / name).write_text(text)
                assert "is not a video" in refusal(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("GX010043 GX020042 GX010042", "GX010042 GX020042 GX010043"),
        ("GP020007 gp010007 GOPR0008 GOPR0007", "GOPR0007 gp010007 GP020007 GOPR0008"),
        ("titles GH020001 b GH010001 a", "titles GH010001 b GH020001 a"),
    ],
)
def test_gopro_chapters_are_put_in_order(given, expected):
    ordered = in_recording_order([Path(f"{name}.MP4") for name in given.split()])
    assert [path.stem for path in ordered] == expected.split()


def test_dolby_vision_is_refused_only_without_an_ordinary_base_layer(tmp_path):
    hevc = f"{PATTERN} -t 0.2 -c:v libx265 -x265-params log-level=error -pix_fmt yuv420p10le -tag:v hvc1"
    hlg = "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67"
    five, eight = media.make(tmp_path / "5.mp4", hevc), media.make(tmp_path / "8.mp4", f"{hevc} {hlg}")
    for path in (five, eight):
        path.write_bytes(path.read_bytes().replace(b"hvc1", b"dvhe"))
    assert "Dolby Vision profile 5" in refusal(five)
    assert probe(eight).size == (160, 120)
