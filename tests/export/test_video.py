import resource
import signal
import threading
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from tests import media
from textlapse.core.plan import Plan, Segment, Step
from textlapse.errors import InputError, TextlapseError
from textlapse.export.video import write_video
from textlapse.video import SAMPLE_RATE, Source, write_mp4
from textlapse.video.output import output_size
from textlapse.video.source import Orientation


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    arguments = "-f lavfi -i sine=d=20 -g 30 -sc_threshold 0 -metadata location=+48.85+002.29/"
    return media.numbered(tmp_path_factory.mktemp("video") / "a.mp4", arguments, seconds=20)


def shown(video, segments, **options):
    return media.numbers(media.pictures(media.render(video, segments, **options)))


def test_the_output_suits_browsers_and_tells_no_location(video):
    output = media.render(video, [(0, 20, 10)])
    picture, sound = media.describe(output)["streams"]
    assert (picture["codec_name"], picture["profile"], picture["avg_frame_rate"]) == ("h264", "High", "30/1")
    assert (sound["codec_name"], sound["profile"], sound["channels"]) == ("aac", "LC", 2)
    assert picture["duration"] == sound["duration"] == "2.000000"
    data = output.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert "location" in media.describe(video)["format"]["tags"]
    assert "location" not in media.describe(output)["format"]["tags"]


@pytest.mark.parametrize("seed", range(6))
def test_random_plans_have_their_length_and_follow_their_times(video, seed):
    random = np.random.default_rng(seed)
    edges_s = np.sort(random.uniform(0, 20, 12))
    segments = [(a, b, 2 ** random.uniform(0, 6)) for a, b in pairwise(edges_s)]
    del segments[random.integers(1, 10)]
    plan = Plan((video,), tuple(Segment(*segment) for segment in segments))
    frames = np.array(shown(video, segments))
    assert len(frames) == round(plan.length_s * 30)
    output_s = np.arange(len(frames)) / 30
    assert (np.abs(frames - plan.source_time(output_s) * 30) <= plan.speed_at(output_s) / 2 + 1).all()
    assert (np.diff(frames) >= 0).all()


@pytest.mark.parametrize("speed", [1, 2, 4, 7])
def test_low_speeds_have_even_hops(video, speed):
    assert set(np.diff(shown(video, [(0.25, 0.25 + speed * 2, speed)]))[1:-1]) == {speed}


def test_slow_motion_shows_nothing_of_what_is_cut(video):
    frames = shown(video, [(1, 1.1, 0.25), (5, 5.1, 0.25)])
    assert len(frames) == 24
    assert sorted(set(frames)) == [30, 31, 32, 150, 151, 152]


def test_the_shortest_output_is_one_frame(video):
    assert shown(video, [(2, 3, 1000)]) == [60]


def test_a_video_without_sound(tmp_path):
    output = media.render(media.numbered(tmp_path / "a.mp4"), [(0, 4, 4)])
    assert media.numbers(media.pictures(output)) == list(range(0, 120, 4))


@pytest.mark.parametrize(
    ("source", "written"), [("120000/1001", "60000/1001"), ("100", "50/1"), ("60", "60/1")]
)
def test_high_rates_are_divided_down(tmp_path, source, written):
    output = media.render(media.numbered(tmp_path / "a.mp4", seconds=0.5, fps=Fraction(source)))
    assert media.describe(output)["streams"][0]["avg_frame_rate"] == written


def test_size_and_rate_can_be_chosen(video):
    output = media.pictures(media.render(video, [(0, 2, 1)], size=32, fps=Fraction(10)))
    assert output.shape == (20, 32, 64, 3)
    assert media.numbers(output) == list(range(0, 60, 3))


@pytest.mark.parametrize(
    ("source", "size", "expected"),
    [
        ((4096, 2160), None, (4096, 2160)),
        ((7680, 4320), None, (3840, 2160)),
        ((4320, 7680), None, (2160, 3840)),
        ((1080, 1920), 720, (720, 1280)),
        ((1920, 1080), 480, (854, 480)),
        ((1080, 1920), (1280, 720), (404, 720)),
    ],
)
def test_output_sizes(source, size, expected):
    assert output_size([Source(Path(), 0, source, Fraction(1), Orientation(), False, ())], size) == expected


def test_a_chapter_for_each_visit_of_a_found_step(video):
    steps = [
        Step("Fry <b>crème</b>;\n=#%s \\ 日本", True, ((2, 4), (16, 18))),
        Step("Missing", False),
        Step("é" * 300, True, ((8, 10),)),
        Step("Cut out", True, ((12.5, 13),)),
    ]
    output = media.render(video, [(0, 12, 4), (14, 20, 2)], steps)
    found = [(c["tags"]["title"], float(c["start_time"])) for c in media.describe(output)["chapters"]]
    title = "Fry <b>crème</b>; =#%s \\ 日本"
    assert found == [(title, 0), ("é" * 126 + "…", 2), (title, 4)]


def titles(path):
    return [(c["tags"]["title"], float(c["start_time"])) for c in media.describe(path)["chapters"]]


def test_what_comes_before_the_first_step_is_not_named_after_it(video):
    output = media.render(video, [(0, 20, 5)], [Step("Se\x1b\x9brve \u202ehot\u2066", True, ((15, 18),))])
    assert titles(output) == [("Start", 0), ("Serve hot", 3)]


def test_an_interest_is_named_only_with_captions(video, tmp_path):
    plan = Plan((video,), (Segment(0, 20, 20),), (Step("divorce lawyers", True, ((0, 10),)),))
    write_video(replace(plan, personal=True), tmp_path / "out.mp4")
    assert b"divorce" not in (tmp_path / "out.mp4").read_bytes()
    write_video(replace(plan, personal=True), tmp_path / "out.mp4", captions=True)
    assert titles(tmp_path / "out.mp4") == [("divorce lawyers", 0)]


def test_the_result_has_the_date_of_the_recording(tmp_path):
    path = media.numbered(tmp_path / "a.mp4", "-metadata creation_time=2021-06-05T10:20:30Z", seconds=0.2)
    assert media.describe(media.render(path))["format"]["tags"]["creation_time"][:19] == "2021-06-05T10:20:30"


def test_hundreds_of_chapters(video):
    steps = [Step(f"Step {n}", True, ((n / 20, n / 20 + 0.04),)) for n in range(400)]
    output = media.render(video, [(0, 20, 5)], steps)
    assert [c["tags"]["title"] for c in media.describe(output)["chapters"]] == [step.text for step in steps]


@pytest.mark.parametrize("name", ["12:30 walk", "-dash", "a (1) é日本 100%d", "http:host", "caf\udce9"])
def test_any_name_works_in_and_out(video, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path(f"{name}.mp4").write_bytes(video.read_bytes())
    write_video(Plan((Path(f"{name}.mp4"),), (Segment(0, 0.1, 1),)), Path(f"{name} short.mp4"))
    assert media.numbers(media.pictures(f"{name} short.mp4")) == [0, 1, 2]


@pytest.mark.parametrize(
    ("end_s", "options", "cause"),
    [
        (25, {}, "the video lasts 20 s"),
        (1, {"crf": 0}, "from 1 .best. to 51"),
        (1, {"fps": Fraction(0)}, "frame rate of 0"),
        (1, {"size": 0}, "size of 0"),
        (1, {"size": 9000}, "size of 9000"),
        (1, {"audio_track": 2}, "no audio track 2"),
    ],
)
def test_what_cannot_be_rendered_is_refused(video, tmp_path, end_s, options, cause):
    with pytest.raises(InputError, match=cause):
        write_video(Plan((video,), (Segment(0, end_s, 1),)), tmp_path / "short.mp4", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("share", [0.01, 0.5, 0.999])
def test_running_out_of_room_keeps_the_old_output(video, tmp_path, share):
    plan, target = Plan((video,), (Segment(0, 5, 1),)), tmp_path / "short.mp4"
    write_video(plan, target)
    old, limits = target.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(len(old) * share), limits[1]))
    try:
        with pytest.raises(TextlapseError, match="could not be written"):
            write_video(plan, target)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_ctrl_c_leaves_no_file_and_no_thread(video, tmp_path):
    def interrupt_once_writing(*_):
        if any(tmp_path.iterdir()):
            # Like a person, press again if nothing happens: compiled code can swallow one.
            signal.setitimer(signal.ITIMER_REAL, 10, 10)
            raise KeyboardInterrupt

    threads, handler = set(threading.enumerate()), signal.signal(signal.SIGALRM, interrupt_once_writing)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            write_video(Plan((video,), (Segment(0, 20, 0.01),)), tmp_path / "short.mp4")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    assert not list(tmp_path.iterdir())
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()


def test_the_writer_takes_generated_pictures_and_sound(tmp_path):
    green = np.full((48, 64, 3), (32, 192, 64), np.uint8)
    tone = np.tile(0.2 * np.sin(np.arange(SAMPLE_RATE // 2) * 2 * np.pi * 300 / SAMPLE_RATE), (2, 1))
    write_mp4(tmp_path / "a.mp4", [green] * 25, size=(64, 48), fps=Fraction(25), sound=[tone])
    assert np.abs(media.pictures(tmp_path / "a.mp4") - green.astype(int)).max() <= 2
    samples = media.sound(tmp_path / "a.mp4")
    assert media.pitch_hz(media.part(samples, 0, 0.5)) == 300
    assert media.loudness(media.part(samples, 0.6, 1)) < 1e-4
