"""Whatever packets are left out, the frames that come back are those of a full decode."""

import threading
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest

from tests import media
from textlapse.video import probe, probe_recording, read_frames, sample_frames, to_array

SIZE = (128, 64)
X264 = "-c:v libx264 -x264-params keyint=24:scenecut=0:b-adapt=0:bframes=3"
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=error:keyint=22:scenecut=0"
KINDS = {
    "pyramid.mp4": X264,
    "open.mp4": f"{X264}:open-gop=1:keyint=22",
    "open.ts": f"{X264}:open-gop=1:keyint=22",
    "refresh.mkv": f"{X264}:intra-refresh=1",
    "one-keyframe.mp4": f"{X264}:keyint=infinite",
    "fragments.mp4": f"{X264} -movflags frag_keyframe+empty_moov",
    "intra.mov": "-c:v libx264 -g 1",
    "reordered.avi": X264,
    "raw.h264": X264,
    "flash.flv": X264,
    "open-hevc.mp4": X265,
    "layers.ts": f"{X265}:temporal-layers=1:open-gop=0",
    "raw.hevc": f"{X265}",
    "dvd.mpg": "-c:v mpeg2video -bf 2 -g 15 -q:v 3",
    "xvid.avi": "-c:v mpeg4 -bf 2 -g 15 -q:v 3",
    "vp9.webm": "-c:v libvpx-vp9 -g 24 -cpu-used 8",
    "av1.mkv": "-c:v libaom-av1 -g 24 -cpu-used 8 -usage realtime",
    "windows.wmv": "-c:v wmv2 -q:v 3",
    "prores.mov": "-c:v prores -pix_fmt yuv422p10le",
}


def read(path, time_s, **options):
    return [to_array(picture) for picture in read_frames([probe(path)], time_s, size=SIZE, **options)]


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.sweep
def test_any_choice_of_frames_matches_a_full_decode(tmp_path, name, caplog):
    path = media.numbered(tmp_path / name, KINDS[name])
    source = probe(path)
    assert source.fps == 30
    assert source.duration_s == pytest.approx(4, abs=0.002)
    whole = np.array(read(path, np.arange(120) / 30))
    assert media.numbers(whole) == list(range(120))
    random = np.random.default_rng(1)
    for count in (1, 2, 3, 5, 8, 20, 60):
        chosen = np.sort(random.integers(0, 120, count))
        assert np.array_equal(read(path, chosen / 30), whole[chosen]), chosen
    for every_s in (0.2, 0.8):
        times, samples = zip(*sample_frames(source, every_s=every_s, max_gap_s=1, size=SIZE), strict=True)
        assert media.numbers(samples) == [round(time_s * 30) for time_s in times]
    assert not caplog.records


@pytest.mark.parametrize("hop", [1, 2, 3, 5, 8, 13, 30, 45])
@pytest.mark.sweep
def test_frames_stay_within_their_tolerance_and_never_repeat(tmp_path, hop):
    path = media.numbered(tmp_path / "a.mkv", X264, seconds=8)
    wanted = np.arange(0.5, 239, hop)
    shown = np.array(media.numbers(read(path, wanted / 30, tolerance_s=hop / 60)))
    assert np.abs(shown - wanted).max() <= hop / 2 + 0.05
    assert (np.diff(shown) > 0).all()
    if hop >= 24:
        assert (shown[wanted < 216] % 24 == 0).all()


@pytest.mark.parametrize(
    ("keyint", "expected_s"),
    [(60, [0, 2, 4, 6, 8, 10]), (15, range(12)), (1, range(12)), (180, [0, 1, 2, 3, 3.5, 6, 7, 8, 9, 9.5])],
)
def test_samples_are_keyframes_where_those_are_close_enough(tmp_path, keyint, expected_s):
    source = probe(media.numbered(tmp_path / "a.mp4", f"{X264}:keyint={keyint}", seconds=12))
    times, samples = zip(*sample_frames(source, every_s=1, max_gap_s=2.5, size=(65, 33)), strict=True)
    assert times == pytest.approx(list(expected_s), abs=0.11)
    assert samples[0].shape == (33, 65, 3)
    assert media.numbers(samples) == [round(time_s * 30) for time_s in times]


def test_a_screen_that_stands_still_is_sampled_and_held(tmp_path):
    path = media.numbered(tmp_path / "a.mkv", "-vf setpts=PTS+gte(N\\\\,30)*60/TB -fps_mode vfr", seconds=2)
    source = probe(path)
    assert (source.fps, source.duration_s) == (30, pytest.approx(62, abs=0.002))
    samples = list(sample_frames(source, every_s=1, max_gap_s=2.5, size=SIZE))
    assert all(0 < after[0] - before[0] <= 2.5 for before, after in pairwise(samples))
    assert set(media.numbers([picture for time_s, picture in samples if 1 < time_s < 60.9])) == {29}
    assert media.numbers(read(path, [5, 60.5, 61])) == [29, 29, 30]


def test_fine_detail_is_averaged_not_aliased(tmp_path):
    stripes = np.zeros((2, 360, 640, 3), np.uint8)
    stripes[:, :, ::3] = 240
    source = probe(media.from_pictures(tmp_path / "a.mp4", stripes, "-qp 0"))
    _, picture = next(sample_frames(source, every_s=1, max_gap_s=1, size=(71, 40)))
    assert np.abs(picture[:, 2:-2].astype(int) - 80).max() < 6


def test_files_of_different_rates_share_a_timeline(tmp_path):
    first = media.numbered(tmp_path / "a.mp4", seconds=1)
    second = media.numbered(tmp_path / "b.webm", "-s 256x128", seconds=1, fps=Fraction(25), first=1000)
    pictures = read_frames(probe_recording([first, second]), [0, 29 / 30, 1 - 1e-9, 1.4, 5], size=SIZE)
    assert media.numbers([to_array(picture) for picture in pictures]) == [0, 29, 1000, 1010, 1024]


def test_grey_frames(tmp_path):
    (grey,) = read(media.numbered(tmp_path / "a.mp4"), [1], layout="gray")
    assert grey.shape == (64, 128)
    assert media.numbers(grey[None, ..., None].repeat(3, axis=3)) == [30]


def test_a_reader_that_is_dropped_leaves_no_thread(tmp_path):
    before = threading.active_count()
    samples = sample_frames(probe(media.numbered(tmp_path / "a.mp4")), every_s=0.01, max_gap_s=1, size=SIZE)
    next(samples)
    samples.close()
    assert threading.active_count() == before


def test_damaged_frames_are_stood_in_for_and_counted(tmp_path, caplog):
    path = media.numbered(tmp_path / "a.mp4", X264)
    with av.open(str(path)) as container:
        places = [packet.pos for packet in container.demux(video=0) if packet.size]
    data = bytearray(path.read_bytes())
    data[places[50] : places[60]] = bytes(places[60] - places[50])
    path.write_bytes(data)
    shown = media.numbers(read(path, np.arange(120) / 30))
    assert shown[:45] == list(range(45))
    assert shown[72:] == list(range(72, 120))
    assert "of the 120 frames wanted would not decode" in caplog.text


@pytest.mark.parametrize("wanted", [[10, 55], [55, 100], [10, 52, 57, 100]])
def test_only_a_wanted_frame_stands_in_for_a_damaged_one(tmp_path, wanted):
    path = media.numbered(tmp_path / "a.mp4", f"{X264}:bframes=0")
    with av.open(str(path)) as container:
        places = [packet.pos for packet in container.demux(video=0) if packet.size]
    data = bytearray(path.read_bytes())
    data[places[50] : places[60]] = bytes(places[60] - places[50])
    path.write_bytes(data)
    shown = media.numbers(read(path, np.array(wanted) / 30))
    assert len(shown) == len(wanted)
    assert set(shown) <= {10, 100}


def test_new_codec_settings_count_even_if_their_keyframe_is_not_wanted(tmp_path):
    first = media.numbered(tmp_path / "a.flv", X264, seconds=1)
    second = media.numbered(tmp_path / "b.flv", f"{X264}:cabac=0 -s 256x128", seconds=2, first=30)
    file_header_bytes = 13
    first.write_bytes(first.read_bytes() + second.read_bytes()[file_header_bytes:])
    assert media.numbers(read(first, [0, 2.8])) == [0, 84]
