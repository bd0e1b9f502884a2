import json
import shutil
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlparse

import numpy as np
import pytest

from tests import media
from tests.export.timeline_readers import play_fcpxml, play_otio
from textlapse.core.plan import Plan, Segment, Step
from textlapse.errors import InputError
from textlapse.export.timeline import write_fcpxml, write_otio
from textlapse.video import probe_recording

NTSC = Fraction(30000, 1001)
ONE_HOUR_DROP_FRAME = 107_892


def plan_of(sources, segments, steps=()):
    return Plan(tuple(sources), tuple(Segment(*segment) for segment in segments), tuple(steps))


@pytest.fixture(params=[(write_otio, play_otio), (write_fcpxml, play_fcpxml)], ids=["otio", "fcpxml"])
def played(request, tmp_path):
    write, play = request.param

    def round_trip(plan, recording=None):
        write(plan, tmp_path / "cut", recording=recording)
        return play(tmp_path / "cut")

    return round_trip


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    arguments = "-f lavfi -i sine=d=10 -g 30 -preset ultrafast"
    return media.numbered(tmp_path_factory.mktemp("video") / "a.mp4", arguments, seconds=10)


@pytest.fixture(scope="module")
def hour(tmp_path_factory):
    """An hour at 29.97 frames a second, from 01:00:00;00."""
    folder = tmp_path_factory.mktemp("hour")
    part = media.make(
        folder / "part.mov", f"-f lavfi -i color=s=16x16:r={NTSC} -frames:v 3000 -preset ultrafast"
    )
    whole = media.make(folder / "hour.mov", "-stream_loop 35 -i {} -c copy -timecode '01:00:00;00'", part)
    return probe_recording([whole])


def test_a_timeline_shows_the_frames_that_the_video_does(video, played):
    segments = [(0, 2, 1), (2, 2.01, 2), (2.01, 2.02, 3), (2.02, 5, 4), (6, 7, 0.5), (7, 10, 3)]
    rendered = media.numbers(media.pictures(media.render(video, segments)))
    timeline = played(plan_of([video], segments))
    shown = [number for _, number in timeline.frames]
    assert len(shown) == len(rendered)
    assert shown[:60] == rendered[:60]
    assert np.abs(np.subtract(shown, rendered)).max() <= 2
    assert not set(shown) & set(range(150, 180))
    # Sound is on up to 2.5 times normal speed.
    assert timeline.heard == [True] * 61 + [False] * 22 + [True] * 60 + [False] * 30


def test_an_hour_of_drop_frame_video_does_not_drift(hour, played):
    random = np.random.default_rng(0)
    edges_s = [0, *np.sort(random.uniform(0, 3600, 3000)), 3600]
    segments = [(a, b, 2 ** random.uniform(2, 6)) for a, b in pairwise(edges_s) if random.random() < 0.95]
    plan = plan_of([hour[0].path], segments, [Step("Last", True, ((3590, 3600),))])
    timeline = played(plan, hour)
    assert timeline.fps == NTSC
    assert len(timeline.frames) == round(plan.length_s * NTSC)
    planned = plan.source_time(np.arange(len(timeline.frames)) / float(NTSC)) * float(NTSC)
    error = np.array([number for _, number in timeline.frames]) - ONE_HOUR_DROP_FRAME - planned
    assert -2 < error.min() < error.max() < 1
    assert 0 <= timeline.markers[0][0] - plan.output_time(3590) * float(NTSC) < 1


def test_the_formats_own_library_reads_all_that_is_written(video, hour, tmp_path):
    otio = pytest.importorskip("opentimelineio")
    steps = [Step("Crème", True, ((3, 4),))]
    write_otio(
        plan_of([video, hour[0].path], [(0, 2, 1), (3, 10, 7), (10, 3613.6, 900)], steps),
        tmp_path / "cut.otio",
    )
    timeline = otio.adapters.read_from_file(str(tmp_path / "cut.otio"))
    again = json.loads(timeline.to_json_string())
    assert _stated(json.loads((tmp_path / "cut.otio").read_text("utf-8"))) == _stated(again)
    assert [type(item).__name__ for item in timeline.audio_tracks()[0]][-2:] == ["Clip", "Gap"]
    assert [marker.name for marker in timeline.tracks.markers] == ["Crème"]

    write_otio(plan_of([hour[0].path], [(599.999, 610.01, 1), (2999.99, 3600, 1)]), tmp_path / "cut.otio")
    clips = otio.adapters.read_from_file(str(tmp_path / "cut.otio")).find_clips()
    assert [clip.source_range.start_time.to_timecode() for clip in clips][:3] == [
        "01:10:00;00",
        "01:10:09;29",  # It fills the last frame before the cut.
        "01:50:00;01",  # The next frame of the result falls 0.76 of a frame past 01:50:00;00.
    ]


def _stated(value):
    """Without the keys that are null, and with numbers to the digits that the library writes."""
    if isinstance(value, dict):
        return {key: _stated(own) for key, own in value.items() if own is not None}
    if isinstance(value, list):
        return list(map(_stated, value))
    return round(value, 9) if isinstance(value, float) else value


def test_timecode_is_the_sources(hour, played):
    timeline = played(plan_of([hour[0].path], [(599.999, 610.01, 1)]), hour)
    assert timeline.frames[0][1] == ONE_HOUR_DROP_FRAME + 17_982


def test_drop_frame_counting_is_kept(hour, tmp_path):
    plan = plan_of([hour[0].path], [(599.9994, 610.0094, 1), (3000, 3603.6, 30)])
    write_fcpxml(plan, tmp_path / "cut.fcpxml", recording=hour)
    assert (tmp_path / "cut.fcpxml").read_text().count('tcFormat="DF"') == 3


def test_segments_cross_the_joins_of_files_with_different_rates(video, played, tmp_path):
    silent = media.numbered(tmp_path / "b.mov", "-timecode 00:00:10:00", seconds=2, fps=25)
    timeline = played(plan_of([video, silent, video], [(9, 13, 2)]))
    assert (timeline.fps, timeline.clips) == (30, 3)
    assert timeline.frames == [
        *((video.as_uri(), 270 + 2 * n) for n in range(15)),
        *((silent.as_uri(), 250 + 5 * n // 3) for n in range(30)),
        *((video.as_uri(), 2 * n) for n in range(15)),
    ]
    assert timeline.heard == [True] * 15 + [False] * 30 + [True] * 15


@pytest.mark.parametrize("seed", range(3))
def test_any_plan_stays_inside_its_media_and_out_of_its_cuts(video, played, seed):
    random, recording = np.random.default_rng(seed), probe_recording([video])
    for _ in range(20):
        edges_s = [0, *np.sort(random.uniform(0, 10, 6)), 10 + random.choice([0, 0.3])]
        segments = [(a, b, random.choice([1, 2 ** random.uniform(-1, 9)])) for a, b in pairwise(edges_s)]
        start_s, end_s, _ = segments.pop(random.integers(1, 6))
        plan = plan_of([video], segments)
        shown = [number for _, number in played(plan, recording).frames]
        assert len(shown) == max(round(plan.length_s * 30), 1)
        assert not [number for number in shown if start_s * 30 <= number <= end_s * 30 - 1]


def test_each_step_in_the_result_has_a_marker_at_its_first_frame(video, played):
    steps = [
        Step("Twice", True, ((1, 2), (8, 9))),
        Step("Missing", False),
        Step("Cut out", True, ((4.2, 4.8),)),
        Step("Partly cut", True, ((4.5, 6),)),
    ]
    timeline = played(plan_of([video], [(0, 2, 4), (2, 4, 4), (5, 10, 1)], steps))
    assert timeline.markers == [(8, "Twice", "Step 1, again at 0:04"), (30, "Partly cut", "Step 4")]
    assert timeline.clips == 2


def test_a_marker_notes_an_unsure_step(video, played):
    steps = [Step("Sure", True, ((1, 2),), 0.9), Step("Unsure", True, ((4, 5), (8, 9)), 0.55)]
    notes = [note for *_, note in played(plan_of([video], [(0, 10, 2)], steps)).markers]
    assert notes == ["Step 1", "Step 2, unsure (55% likely), again at 0:04"]


def test_no_marker_names_an_interest(video, played):
    plan = plan_of([video], [(0, 10, 5)], [Step("divorce lawyers", True, ((1, 2),))])
    assert played(replace(plan, personal=True)).markers == []


def test_text_and_file_names_stay_text(video, played, tmp_path):
    odd = Path(shutil.copy(video, tmp_path / "<a> & 100% #1 é\x1b\udcff.mp4"))
    timeline = played(
        plan_of([odd], [(0, 10, 5)], [Step('"/>]]> & 👩‍🍳\x1b\u202e\n\0\ud800', True, ((0, 1),))])
    )
    assert timeline.markers[0][1] == '"/>]]> & 👩‍🍳 \ufffd'
    assert unquote_to_bytes(urlparse(timeline.frames[0][0]).path) == bytes(odd)


def test_the_user_is_told_that_stabilising_is_left_out(video, played, caplog):
    played(replace(plan_of([video], [(0, 10, 5)]), steady=True))
    assert "does not carry stabilising" in caplog.text


def test_a_plan_longer_than_its_video_leaves_the_old_file(video, played, tmp_path):
    (tmp_path / "cut").write_text("old")
    with pytest.raises(InputError, match="the video lasts 10 s"):
        played(plan_of([video], [(0, 60, 5)]))
    assert (tmp_path / "cut").read_text() == "old"
