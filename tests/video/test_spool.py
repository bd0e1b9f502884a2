"""With keyframes far apart, rendering reuses frames from the analysis, and nothing else changes."""

import shutil
from itertools import pairwise

import numpy as np
import pytest

import textlapse
from tests import media
from textlapse.video import probe, probe_recording, read_frames, sample_frames, spooled, to_array

SIZE = (128, 64)
X264 = "-c:v libx264 -x264-params keyint=270:scenecut=0"
HLG = "-pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67"
KINDS = {
    "plain.mp4": X264,
    "open.ts": f"{X264}:open-gop=1",
    "odd-lines.mp4": f"{X264} -s 202x90 -pix_fmt yuvj422p -aspect 2",
    "hdr.mp4": f"-c:v libx265 -preset ultrafast -x265-params log-level=error:keyint=270:scenecut=0 {HLG}",
    "vp9.webm": "-c:v libvpx-vp9 -g 270 -cpu-used 8 -deadline realtime",
}
HOP_S = 2.5
TIMES_S = np.arange(0, 19, HOP_S)


def analyse(source):
    return list(sample_frames(source, every_s=1, max_gap_s=2.2, size=(32, 16)))


def race(recording, time_s=TIMES_S):
    return np.array(list(map(to_array, read_frames(recording, time_s, size=SIZE, tolerance_s=HOP_S / 2))))


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.sweep
def test_frames_set_aside_are_those_of_a_second_decode(tmp_path, name):
    source = probe(media.numbered(tmp_path / name, KINDS[name], seconds=20))
    expected = race([source])
    assert np.abs(np.array(media.numbers(expected)) / 30 - TIMES_S).max() <= HOP_S / 2
    index = source.index
    cheap_s = np.sort(index.time_s[[*index.keyframes, *index.waypoints]])
    assert max(after - before for before, after in pairwise(cheap_s)) < HOP_S

    with spooled([source], tmp_path / "cache") as recording:
        analyse(recording[0])
        assert np.array_equal(race(recording), expected)
        # With the file gone, they can only have come from the spool.
        exact = list(read_frames([source], index.time_s[index.waypoints], size=SIZE))
        source.path.unlink()
        again = read_frames(recording, index.time_s[index.waypoints], size=SIZE)
        assert np.array_equal(list(map(to_array, again)), list(map(to_array, exact)))
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize("name", ["reordered.avi", "raw.h264"])
def test_files_that_do_not_store_the_order_of_their_frames(tmp_path, name):
    source = probe(media.numbered(tmp_path / name, X264, seconds=20))
    with spooled([source], tmp_path) as recording:
        analyse(recording[0])
        assert np.array_equal(race(recording), race([source]))


def test_files_of_one_recording_keep_their_own_frames(tmp_path):
    paths = [media.numbered(tmp_path / f"{n}.mp4", X264, seconds=10, first=300 * n) for n in (0, 1)]
    with spooled(probe_recording(paths), tmp_path) as recording:
        for source in recording:
            analyse(source)
        assert np.array_equal(race(recording), race(probe_recording(paths)))


@pytest.mark.parametrize("place", ["nearly full", "unwritable"])
def test_without_room_frames_are_decoded_again(tmp_path, monkeypatch, place):
    source = probe(media.numbered(tmp_path / "a.mp4", X264, seconds=20))
    usage = shutil.disk_usage(tmp_path)._replace(free=400_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with spooled([source], tmp_path if place == "nearly full" else source.path) as recording:
        analyse(recording[0])
        spool, waypoints = recording[0].spool, source.index.waypoints.tolist()
        held = sum(spool.holds(source.path, number) for number in waypoints) if spool else 0
        assert 0 < held < len(waypoints) if place == "nearly full" else spool is None
        assert np.array_equal(race(recording), race([source]))


@pytest.mark.model
def test_make_writes_the_same_video_as_plan_and_render(tmp_path):
    path = media.numbered(tmp_path / "a.mp4", X264, seconds=40)
    plan = textlapse.make(path, tmp_path / "made.mp4", text="stripes", speed=30, keep="0:10-0:10.5")
    textlapse.render(plan, tmp_path / "rendered.mp4")
    assert (tmp_path / "made.mp4").read_bytes() == (tmp_path / "rendered.mp4").read_bytes()
