"""Nothing that a plan cuts out reaches any output. What must not is white, and has a tone."""

import base64
import io
import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

import textlapse
from tests import media
from tests.export.timeline_readers import play_fcpxml, play_otio
from textlapse import demo, methods
from textlapse.core.plan import Plan, Segment, Step
from textlapse.export.frame_times import frame_times
from textlapse.export.report import write_report
from textlapse.export.timeline import write_fcpxml, write_otio
from textlapse.export.video import write_video
from textlapse.video import probe_recording
from textlapse.video.frames import frame_table, frames_at

FILE_S = 4
# A name, a frame rate, the frames that are kept of those, and options for the encoder.
KINDS = [
    ("slow.mp4", "5", "1", ""),
    ("film.mkv", "24000/1001", "1", ""),
    ("even.mp4", "30", "1", "-g 15"),
    ("fast.mp4", "60", "1", "-g 7"),
    ("uneven.mp4", "60", "lt(mod(n,50),9)+not(mod(n,7))+gt(n,236)", ""),
    ("bursts.mkv", "60", "lt(mod(n,80),3)+not(mod(n,6))", ""),
    ("held.mp4", "30", "lt(mod(n,40),12)+gt(n,117)", ""),
    ("fields.mov", "50", "1", "-flags +ildct+ilme"),
]


def filmed(path, secret_s, rate="30", kept="1", options="", seconds=FILE_S):
    secret = f"gte(t,{secret_s[0]})*lt(t,{secret_s[1]})"
    fields = ",interlace=lowpass=off" if "ildct" in options else ""
    picture = f"color=black:s=32x32:r={rate}:d={seconds},drawbox=c=white:t=fill:enable='{secret}'"
    sound = f"aevalsrc='0.5*sin(2*PI*880*t)*{secret}':s=48000:d={seconds}"
    inputs = f'-f lavfi -i "{picture},select=\'{kept}\'{fields}" -f lavfi -i "{sound}"'
    return media.make(path, f"{inputs} -fps_mode passthrough -c:v libx264 -c:a aac {options}")


def assert_clean(video):
    assert media.pictures(video).max() < 24
    assert np.abs(media.sound(video)).max() < 0.003


def assert_timelines_clean(plan, path, secret_s, folder):
    for write, play in ((write_otio, play_otio), (write_fcpxml, play_fcpxml)):
        write(plan, folder / "cut")
        timeline = play(folder / "cut")
        assert len(timeline.frames) == max(round(plan.length_s * timeline.fps), 1)
        for url, start_s, end_s in timeline.used:
            assert url != path.as_uri() or end_s <= secret_s[0] + 1e-4 or start_s >= secret_s[1] - 1e-4


@pytest.mark.model
def test_a_dropped_frame_is_not_shown_when_files_differ_in_rate(tmp_path):
    files = [
        filmed(tmp_path / "a.mp4", (0, 0), "60", seconds=10),
        filmed(tmp_path / "b.mp4", (2, 4), seconds=6),
    ]
    textlapse.make(files, tmp_path / "out.mp4", text="a cat", drop="12-14", length=10)
    assert_clean(tmp_path / "out.mp4")


def test_a_file_that_is_wholly_dropped_leaves_neither_its_name_nor_its_date(tmp_path):
    files = tuple(
        filmed(tmp_path / f"{name}.mp4", (0, 0), options=f"-metadata creation_time={year}-07-04T10:00:00Z")
        for name, year in (("secret", 2020), ("shown", 2021))
    )
    plan = Plan(files, (Segment(FILE_S, 2 * FILE_S, 4),))
    for name in ("out.html", "out.otio", "out.fcpxml"):
        textlapse.render(plan, tmp_path / name)
        assert "secret.mp4" not in (text := (tmp_path / name).read_text())
        assert "shown.mp4" in text
    textlapse.render(plan, tmp_path / "out.mp4")
    assert probe_recording([tmp_path / "out.mp4"])[0].recorded_at.year == 2021


@pytest.mark.parametrize("speed", [0.3, 1, 2.4])
def test_sound_is_not_read_across_a_cut(tmp_path, speed):
    assert_clean(media.render(filmed(tmp_path / "a.mp4", (4, 6), seconds=8), [(3, 4, speed), (6, 7, speed)]))


def test_a_fast_clip_ends_at_the_cut(tmp_path):
    path = filmed(tmp_path / "a.mp4", (4, 6), seconds=10)
    assert_timelines_clean(Plan((path,), (Segment(0, 4, 35), Segment(6, 10, 35))), path, (4, 6), tmp_path)


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
@pytest.mark.sweep
def test_nothing_that_is_cut_reaches_any_output(tmp_path, seed):
    random = np.random.default_rng(seed)
    secret_s = np.cumsum(random.uniform([0.2, 0.05], [1.5, 1.8])).round(3 if seed < len(KINDS) else 1)
    secret_s = (float(secret_s[0]), float(max(secret_s[1], secret_s[0] + 0.05)))
    (name, *kind), (other, *other_kind) = KINDS[seed % len(KINDS)], KINDS[random.integers(len(KINDS))]
    paths = filmed(tmp_path / f"0{other}", (0, 0), *other_kind), filmed(tmp_path / name, secret_s, *kind)
    recording = probe_recording(paths)
    first_s, end_s = recording[0].duration_s, sum(source.duration_s for source in recording)
    low_s, high_s = first_s + secret_s[0], first_s + secret_s[1]

    for turn in range(3):
        # Some segments beside the cut are slivers, and one may be cut off from the rest.
        near_s = 10 ** random.uniform(-2.5, -0.3, 2)
        edges_s = [0, first_s - 0.5, low_s - near_s[0], low_s, high_s, high_s + near_s[1], end_s - 0.1, end_s]
        segments = [
            Segment(*span, random.choice([0.3, 1, 2, 2 ** random.uniform(0, 6)]))
            for span in pairwise(edges_s)
        ]
        segments[0] = replace(segments[0], speed=20)
        cut = {3, random.choice([1, 3, 3, 5])}
        candidates = (low_s, high_s), (low_s - 0.01, high_s), (low_s, high_s + 0.01)
        steps = (Step("Around", True, ((low_s - 0.01, high_s + 0.01),), 0.5, candidates),)
        plan = Plan(paths, tuple(s for n, s in enumerate(segments) if n not in cut), steps, steady=turn == 2)

        fps = [None, Fraction(50), Fraction(12)][(seed + turn) % 3]
        write_video(plan, tmp_path / "out.mp4", fps=fps, recording=recording)
        assert_clean(tmp_path / "out.mp4")
        assert_timelines_clean(plan, paths[1], secret_s, tmp_path)

    write_report(plan, tmp_path / "out.html", recording=recording)
    page = (tmp_path / "out.html").read_text("utf-8")
    (preview,), thumbnails = (
        [base64.b64decode(data) for data in re.findall(f'data:{kind};base64,([^"]+)', page)]
        for kind in ("video/mp4", "image/jpeg")
    )
    (tmp_path / "preview.mp4").write_bytes(preview)
    assert_clean(tmp_path / "preview.mp4")
    assert max(np.asarray(Image.open(io.BytesIO(jpeg))).max() for jpeg in thumbnails) < 24


@pytest.mark.parametrize("style", methods.STYLES)
@pytest.mark.model
def test_every_style_leaves_out_what_is_dropped(tmp_path, style):
    path = filmed(tmp_path / "a.mp4", (5.01, 9.02), "30000/1001", seconds=16)
    path.with_suffix(".srt").write_text("1\n00:00:04,000 --> 00:00:05,500\nThe code is 4711.\n")
    options = {"text": "A blank white wall.", "length": 5, "drop": "5.01-9.02", "style": style}
    plan = textlapse.plan(path, tmp_path / "plan.json", **options)
    assert "4711." not in (tmp_path / "plan.json").read_text()
    named_s = [span for step in plan.steps for span in (*step.spans, *step.candidates)]
    assert all(end_s <= 5.01 or start_s >= 9.02 for start_s, end_s in named_s)
    curve = zip(plan.relevance.time_s, plan.relevance.score, strict=True)
    assert not any(score for at_s, score in curve if 5.01 <= at_s < 9.02)

    textlapse.render(replace(plan, subtitles=None), tmp_path / "out.mp4")
    assert_clean(tmp_path / "out.mp4")
    assert b"4711." not in (tmp_path / "out.mp4").read_bytes()
    assert_timelines_clean(plan, path, (5.01, 9.02), tmp_path)


@pytest.mark.parametrize("drop", [(10, 20), (13, 17), (0, 14)])
@pytest.mark.model
def test_no_candidate_lies_in_what_is_dropped(tmp_path, drop):
    path = tmp_path / "a.mp4"
    demo.write_sample(path, photos=["rocket", "cat", "coffee"], seconds_each=10, size=(160, 90), fps=5)
    options = {"text": demo.PHOTOS["cat"].sentence, "length": 5}

    def overlaps(plan):
        return any(start_s < drop[1] and drop[0] < end_s for start_s, end_s in plan.steps[0].candidates)

    assert overlaps(textlapse.plan(path, **options))
    textlapse.plan(path, tmp_path / "plan.json", drop=drop, **options)
    plan = textlapse.read_plan(tmp_path / "plan.json")
    assert not overlaps(plan)
    assert plan.steps[0].found or not plan.steps[0].confidence


def test_a_picture_that_stands_still_long_after_a_cut_is_shown(tmp_path):
    path = media.numbered(tmp_path / "a.mkv", "-vf setpts=PTS+gte(N\\\\,30)*60/TB -fps_mode vfr", seconds=2)
    assert set(media.numbers(media.pictures(media.render(path, [(20, 50, 30)])))) == {29}


def test_many_files_and_cuts_show_only_kept_frames(tmp_path):
    (source,) = probe_recording([filmed(tmp_path / "a.mp4", (0, 0), seconds=1)])
    recording = [source] * 10_000
    plan = Plan((), tuple(Segment(at_s + 0.71, at_s + 1.2, 3) for at_s in range(9_999)))
    time_s, _ = frame_times(plan, recording, Fraction(30))
    into_s = frame_table(recording)[0][frames_at(recording, time_s)].round(6) % 1
    assert ((into_s >= 0.71) | (into_s < 0.2)).all()
