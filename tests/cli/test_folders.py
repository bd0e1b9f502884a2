"""Folders, and the order of their files."""

import os
import random
import shutil
from datetime import datetime
from pathlib import Path

import pytest

import textlapse
from tests import media
from textlapse.cli import main
from textlapse.video import gather, gathering
from textlapse.video.ordering import Take, chronological, in_number_order

EVEN = ["--style", "hyperlapse"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return media.numbered(tmp_path_factory.mktemp("clip") / "clip.mp4", seconds=1)


def put(clip, *names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, name)


def names(*given):
    return [source.path.as_posix() for source in gather([*map(Path, given)])]


@pytest.mark.model
def test_a_card_is_one_recording_and_a_second_run_sees_the_same(clip, capsys):
    Path("DCIM/100GOPRO").mkdir(parents=True)
    for number, name in enumerate(["GX010042", "GX020042", "GX010043"]):
        media.numbered(Path(f"DCIM/100GOPRO/{name}.MP4"), seconds=1, first=30 * number)
    others = "GL010042.LRV GX010042.THM GOPR0044.JPG DJI_0001.LRF ._GX010042.MP4 GX010042_proxy.mp4"
    put(clip, *(f"DCIM/100GOPRO/{name}" for name in others.split()), "DCIM/.Trashes/501/a.mp4")
    put(clip, "DCIM/Proxies/GX010043.mov", "neighbour/a.mp4")
    Path("DCIM/100GOPRO/GX010045.MP4").touch()
    for link, target in [("loop", "."), ("up", ".."), ("self", "self"), ("a.mp4", "100GOPRO/GX010042.MP4")]:
        Path("DCIM", link).symlink_to(target)

    line = ["make", "DCIM/", "--text", "a fountain", "--length", "1"]
    for output in (["-o", "DCIM/cut.mp4"], ["-o", "DCIM/cut.mp4", "--overwrite"], []):
        assert main([*line, *output]) == 0
        out, err = capsys.readouterr()
        assert "0:03 into 0:01" in out
        assert "0:00-0:03 is GX010042.MP4 0:00 to GX010043.MP4 0:01" in out
        assert "GX010045.MP4 is empty" in err
    shown = media.numbers(media.pictures("DCIM-short.mp4"))
    assert shown == sorted(shown)
    assert {number // 30 for number in shown} == {0, 1, 2}


def test_a_plan_and_its_video_are_named_after_the_folder(clip, monkeypatch):
    put(clip, "day.1/a.mp4", "day.1/b.mp4")
    monkeypatch.chdir("day.1")
    assert main(["plan", ".", "--speed", "2", *EVEN]) == 0
    assert main(["render", "day.1-plan.json"]) == 0
    assert len(media.pictures("day.1-short.mp4")) == 30


def test_footage_is_never_replaced_by_the_output(clip):
    put(clip, "day/a.mp4", "day/b.mp4")
    with pytest.raises(textlapse.InputError, match="also an input"):
        textlapse.make("day", "day/b.mp4", speed=2, overwrite=True)


def test_files_and_folders_mix_and_no_file_plays_twice(clip):
    put(clip, "day/a.mp4", "day/sub/b.mp4", "day/titles.mp4", "day/sub/C0001S03.MP4", "day/C0001.MP4")
    assert names("day/titles.mp4", "day") == ["day/titles.mp4", "day/a.mp4", "day/C0001.MP4", "day/sub/b.mp4"]


def test_dates_in_the_files_give_the_order(clip):
    Path("day").mkdir()
    for name, hour in [("beach", 15), ("car", 9), ("dinner", 12)]:
        media.make(
            f"day/{name}.mp4", f"-i {{}} -c copy -metadata creation_time=2021-07-04T{hour:02}:00:00Z", clip
        )
    assert names("day") == ["day/car.mp4", "day/dinner.mp4", "day/beach.mp4"]


def test_what_cannot_be_a_recording_is_refused(clip, monkeypatch):
    put(clip, "photos/a.jpg", *(f"day/{number}.mp4" for number in range(4)))
    Path("broken").mkdir()
    Path("broken/a.mp4").touch()
    monkeypatch.setattr(gathering, "MAX_FILES", 3)
    for given, message in [
        (["photos"], "holds no video"),
        (["broken"], "No video in broken can be read"),
        (["day/0.mp4", "broken/a.mp4"], "is empty"),
        (["day"], "4 videos are past the limit"),
        ([""], "No video was given"),
    ]:
        with pytest.raises(textlapse.InputError, match=message):
            textlapse.plan(given, speed=2)


@pytest.mark.parametrize("suffix", ["mp4", "avi"])
def test_the_limit_on_length_holds_for_the_whole_recording(suffix, feature_cache):
    ten_hours = media.make(f"ten.{suffix}", "-f lavfi -i color=s=16x16:r=1/60:d=36000")
    put(ten_hours, *(f"day/{number}.{suffix}" for number in range(3)))
    with pytest.raises(textlapse.InputError, match="30:00:00 together, which is more than 24 hours"):
        textlapse.plan("day", text="a cat", length=10)
    assert not list(feature_cache.rglob("*.parquet"))


def test_a_notice_is_not_repeated_for_every_file(clip, capsys):
    put(clip, *(f"day/{number}.mp4" for number in range(30)))
    for number in range(30):
        Path(f"day/{number}.srt").write_text("1\n00:00:00,100 --> 00:00:00,900\nHello there.\n")
        Path(f"day/bad{number}.mp4").touch()
    assert main(["plan", "day", "--speed", "4", *EVEN]) == 0
    err = capsys.readouterr().err
    assert err.count("\n") < 20
    assert all(f"bad{number}.mp4" in err for number in range(30))


def test_a_shells_order_is_corrected_but_not_a_plans(clip, capsys):
    counted = [f"clip{number}.mp4" for number in range(1, 12)]
    put(clip, *counted)
    assert main(["plan", *sorted(counted), "--speed", "4", *EVEN, "-o", "plan.json"]) == 0
    assert "order of their numbers" in capsys.readouterr().err
    assert [source.name for source in textlapse.read_plan("plan.json").sources] == counted
    assert names("clip10.mp4", "clip2.mp4") == ["clip10.mp4", "clip2.mp4"]

    media.numbered(Path("x10.mp4"), seconds=1, first=0)
    media.numbered(Path("x2.mp4"), seconds=1, first=30)
    textlapse.render(textlapse.Plan(("x10.mp4", "x2.mp4"), (textlapse.Segment(0, 2, 1),)), "out.mp4")
    assert media.numbers(media.pictures("out.mp4")) == list(range(60))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("c1 c10 c11 c2", "c1 c2 c10 c11"),
        ("c10 c11 c1 c2", "c1 c2 c10 c11"),
        ("titles c1 c10 c2 end", "titles c1 c2 c10 end"),
        ("1-in 10-out 2-on", "1-in 2-on 10-out"),
        ("d1/a d10/a d2/a", "d1/a d2/a d10/a"),
        ("d2/c1 d2/c10 d2/c2 d1/c1 d1/c10 d1/c2", "d2/c1 d2/c2 d2/c10 d1/c1 d1/c2 d1/c10"),
        ("z f/1-in f/10-out f/2-on", "z f/1-in f/2-on f/10-out"),
        ("c2 c1 c10", "c2 c1 c10"),
        ("c11 c10 c2 c1", "c11 c10 c2 c1"),
        ("B a", "B a"),
        ("c1 c10 c10 c2", "c1 c10 c10 c2"),
    ],
)
def test_only_an_order_that_a_shell_gives_is_changed(given, expected):
    paths, wanted = ([Path(f"{name}.mp4") for name in line.split()] for line in (given, expected))
    assert in_number_order(paths) == wanted


# Each file is NAME, NAME@DATE or NAME=MINUTE of its modification, in the right order.
ORDERS = {
    "no dates": "clip1 clip2 clip10 Clip11",
    "equal dates": "c9@2021-07-04T10 c10@2021-07-04T10 c11@2021-07-04T10",
    "two cameras": "A/C01@2021-07-04T10 B/C01@2021-07-04T11 A/C02@2021-07-04T12",
    "two phones": "IMG_5001@2021-07-04T10 IMG_1001@2021-07-04T11 IMG_5002@2021-07-04T12",
    "wrap": "MVI_9998 MVI_9999 MVI_0001 MVI_0002",
    "no wrap": "MVI_0001 MVI_6000",
    "wrap with dates": "MVI_9999@2021-07-04T10 MVI_0001@2021-07-04T11",
    "wrap across folders": "100MEDIA/DJI_0998 100MEDIA/DJI_0999 101MEDIA/DJI_0001",
    "gopro": "100GOPRO/GX019999 100GOPRO/GX029999 100GOPRO/GX010001 101GOPRO/GX020001 101GOPRO/GX010002",
    "whole chapters": "GX010042@2021-07-04T10 GX020042@2021-07-04T10:20 IMG_0001@2021-07-04T10:10",
    "clock lost": "M01@2021-07-04T10 M02@2016-01-01T00:05 M03@2016-01-02T09 M04@2021-07-06T10",
    "clock never kept": "M01@2016-01-01T00:09 M02@2016-01-01T00:01 M03@2016-01-01T00:05",
    "an old January": "IMG_0500@2021-01-15T10 IMG_0001@2023-07-04T10",
    "twelve hours": "S_2021-07-04_at_9.20.30AM S_2021-07-04_at_12.20.30PM S_2021-07-04_at_1.20.30PM",
    "one undated": "M01@2021-07-04T10 M02 A01@2021-07-04T11 M03@2021-07-04T12",
    "dates in names": "VID_20210704_100000 PXL_20210704_110000123 VID_20210704_120000",
    "times kept": "B/00000=10 A/00000=20 B/00001=30",
    "copied": "arrival=0.02 beach=0 car=0.01",
    "copied slowly": "c1=30 c2=10 c3=20",
    "numbered titles": "01-start=30 02-middle=10 03-end=20",
}


@pytest.mark.parametrize("files", ORDERS.values(), ids=ORDERS)
def test_a_folder_plays_in_the_order_of_recording(files):
    takes = []
    for file in files.split():
        file, _, minute = file.partition("=")
        name, _, date = file.partition("@")
        recorded_at = datetime.fromisoformat(f"{date}Z") if date else None
        takes.append(Take(Path(f"{name}.MP4"), recorded_at, 60 * float(minute or 0), 10))
    for seed in range(5):
        assert chronological(random.Random(seed).sample(takes, len(takes))) == [take.path for take in takes]


def test_a_camcorder_counts_in_hexadecimal():
    paths = [Path(f"MOV{number:03X}.MOD") for number in range(8, 30)]
    assert chronological([Take(path, None, 0, 10) for path in reversed(paths)]) == paths


def test_two_gopro_cards_are_not_interleaved():
    paths = [Path(f"day{day}/GX01000{number}.MP4") for day in (1, 2) for number in (1, 2)]
    assert gathering.playing_order(paths) == paths


def test_only_the_default_name_tells_an_unmarked_result(clip):
    put(clip, "day/walk.mp4", "day/walk short.mp4", "day/walk-short.mp4")
    assert sorted(names("day")) == ["day/walk short.mp4", "day/walk.mp4"]


def test_no_file_stays_open(clip):
    put(clip, *(f"day/{number}.mp4" for number in range(20)))
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    recording = gather([Path("day")])
    assert (len(recording), len(os.listdir("/dev/fd"))) == (20, before)  # noqa: PTH208
