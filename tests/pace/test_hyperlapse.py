import shutil
from fractions import Fraction

import numpy as np
import pytest

import textlapse
from features.evaluate.measures.shaking import shaking
from tests import media
from tests.footage import filmed, shaky, write
from textlapse.core.plan import Plan
from textlapse.core.relevance import Relevance, Visit
from textlapse.export.frame_times import frame_times
from textlapse.job import Job
from textlapse.pace import Target, hyperlapse
from textlapse.pace.miff.composer import segments_of
from textlapse.video import probe, read_frames, to_array


def pictures(video, layout="rgb24"):
    source = probe(video)
    return np.array(
        [to_array(p) for p in read_frames([source], source.index.time_s, size=source.size, layout=layout)]
    )


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    return write(tmp_path_factory.mktemp("walk") / "walk.mp4", filmed(shaky(240)))


def test_a_walk_comes_out_steady_and_renders_alike_from_its_plan(walk, tmp_path, feature_cache):
    textlapse.make(walk, tmp_path / "made.mp4", speed=8, style="hyperlapse")
    made = pictures(tmp_path / "made.mp4")
    assert len(made) == 30
    assert made.min() > 40
    assert shaking(tmp_path / "made.mp4").ratio < 0.3

    textlapse.plan(walk, tmp_path / "plan.json", speed=8, style="hyperlapse")
    shutil.rmtree(feature_cache)
    textlapse.render(tmp_path / "plan.json", tmp_path / "again.mp4")
    assert np.array_equal(pictures(tmp_path / "again.mp4"), made)


def test_the_planned_frames_are_shown_across_two_files(tmp_path):
    parts = [media.numbered(tmp_path / f"{first}.mp4", first=first) for first in (0, 120)]
    plan = textlapse.make(parts, tmp_path / "short.mp4", length=0.9, style="hyperlapse")
    planned = np.round(plan.source_time(np.arange(27) / 30) * 30)
    assert plan.length_s == pytest.approx(0.9)
    assert media.numbers(pictures(tmp_path / "short.mp4")) == planned.tolist()


@pytest.mark.parametrize(("options", "fps"), [({"fps": 24}, 24), ({"fps": 50}, 50), ({"preview": True}, 15)])
@pytest.mark.sweep
def test_frames_are_chosen_for_the_rate_that_is_written(walk, tmp_path, options, fps):
    plan = textlapse.make(walk, tmp_path / "short.mp4", speed=5, style="hyperlapse", **options)
    changes = plan.output_time([segment.start for segment in plan.segments]) * fps
    assert len(changes) > 1
    assert changes == pytest.approx(changes.round(), abs=1e-6)
    time_s, _ = frame_times(plan, [probe(walk)], Fraction(fps), Fraction(30))
    assert time_s[:-1] == pytest.approx(plan.source_time(np.arange(len(time_s) - 1) / fps), abs=1e-6)


@pytest.mark.parametrize("options", [{"fps": 24}, {"fps": 50}, {"preview": True}])
def test_a_saved_hyperlapse_shows_only_its_chosen_frames_at_any_rate(tmp_path, options):
    # A flat picture, whose brightness tells the frame, is one that the stabiliser leaves alone.
    greys = np.broadcast_to(8 * np.arange(30)[:, None, None, None], (30, 32, 32, 3))
    video, chosen = media.from_pictures(tmp_path / "a.mp4", greys), np.cumsum([0, *[2, 4, 4, 3] * 2])
    plan = Plan((video,), segments_of(chosen, 30, 1, len(chosen) / 30), steady=True)
    textlapse.render(plan, tmp_path / "short.mp4", **options)
    shown = np.rint(pictures(tmp_path / "short.mp4").mean(axis=(1, 2, 3)) / 8)
    assert set(shown) <= set(chosen)
    assert len(set(shown)) == min(len(shown), len(chosen))


@pytest.mark.parametrize("speed", [1, 1.3, 14])
def test_extreme_speeds_give_their_length(tmp_path, speed):
    video = media.numbered(tmp_path / "second.mp4", seconds=1)
    textlapse.make(video, tmp_path / "short.mp4", speed=speed, style="hyperlapse")
    assert len(pictures(tmp_path / "short.mp4")) == round(30 / speed)


def test_every_visit_slows_however_brief_and_nothing_else_does(tmp_path):
    job = Job((probe(media.numbered(tmp_path / "long.mp4", seconds=60)),), style="hyperlapse")
    time_s = np.arange(60.0)
    score = 0.4 * ((time_s > 10) & (time_s < 20)) + 0.3 * (time_s == 30) + 0.9 * (time_s > 50)
    visits = Visit(0, 29.5, 30.5, 30, 0.3), Visit(0, 51, 60, 55, 0.9)
    target = Target.resolve(60, speed=10)
    plan = Plan((), hyperlapse.compose(job, Relevance(60, time_s, score, ("a dog",), visits), target))
    speeds = [(b - a) / np.diff(plan.output_time([a, b]))[0] for a, b in [(29.5, 30.5), (51, 60), (10, 20)]]
    assert max(speeds[:2]) < 9 < 11 < speeds[2]

    unfound = hyperlapse.compose(job, Relevance(60, time_s, score, ("a dog",)), target)
    assert all(8 <= segment.speed <= 12 for segment in unfound)
