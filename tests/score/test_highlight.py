"""The shipped ranker and the real model, on footage made from the demo's photographs."""

import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageFilter

import textlapse
from tests import media
from textlapse.errors import InputError
from textlapse.extract import activity, embeddings
from textlapse.job import Job
from textlapse.score import highlight
from textlapse.score.highlight.dead import dead_scores
from textlapse.score.highlight.ranker import Head, Ranker
from textlapse.video import probe

pytestmark = pytest.mark.model

SCENE_S, FPS = 12, 4
# The dead scenes show the subjects that a ranker likes best, and the live ones some that it does not.
SCENES = ("bricks", "black", "gravel", "covered", "grass", "blurred", "coins", "parked", "rocket")
DEAD = SCENES[1::2]


def pan(filename, fps=FPS, seconds=SCENE_S, blur_px=0, px_per_s=8):
    with (files("skimage") / "data" / filename).open("rb") as file:
        photo = Image.open(file).convert("RGB").resize((420, 300)).filter(ImageFilter.GaussianBlur(blur_px))
    lefts = (np.arange(seconds * fps) / fps * px_per_s).round().astype(int)
    return np.array([np.asarray(photo)[30:270, left : left + 320] for left in lefts], np.float32)


def scene(name):
    match name:
        case "black":
            return pan("chelsea.png") * 0 + 4
        case "covered":
            return pan("chelsea.png", blur_px=40) * [0.5, 0.12, 0.08]
        case "blurred":
            return pan("chelsea.png", blur_px=5)
        case "parked":
            return pan("coffee.png", px_per_s=0)
    return pan({"bricks": "brick.png", "rocket": "rocket.jpg"}.get(name, f"{name}.png"))


def film(path, pictures, fps=FPS, arguments=""):
    noise = np.random.default_rng(0).integers(-3, 4, (7, *pictures.shape[1:]), np.int8)
    noisy = (pictures + noise[np.arange(len(pictures)) % 7]).clip(0, 255)
    return media.from_pictures(path, noisy, f"{arguments} -preset ultrafast -crf 18 -g {2 * fps}", fps)


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("highlight features")


@pytest.fixture(autouse=True)
def _analyse_once(feature_cache, cache_folder, monkeypatch):
    monkeypatch.setenv("TEXTLAPSE_CACHE", str(cache_folder))


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    tone = f"-f lavfi -i sine=r=48000:d={SCENE_S * len(SCENES)}"
    pictures = np.concatenate([scene(name).astype(np.int16) for name in SCENES])
    return film(tmp_path_factory.mktemp("raw") / "raw.mp4", pictures, arguments=tone)


def scene_at(time_s):
    return np.array(SCENES)[(np.asarray(time_s) // SCENE_S).astype(int)]


@pytest.mark.parametrize("fault", DEAD)
def test_a_dead_stretch_ranks_last(raw, fault):
    relevance = highlight.score(Job((probe(raw),)))
    scenes = scene_at(relevance.time_s)
    assert relevance.score[scenes == fault].max() < relevance.score[~np.isin(scenes, DEAD)].min()


def test_highlights_are_numbered_in_order_and_live(raw):
    relevance = highlight.score(Job((probe(raw),)))
    assert (relevance.steps, relevance.score.max()) == ((), 1)
    assert [visit.step for visit in relevance.visits] == list(range(len(relevance.visits)))
    edges_s = [at_s for visit in relevance.visits for at_s in (visit.start_s, visit.best_s, visit.end_s)]
    assert edges_s == sorted(edges_s)
    assert not np.isin(scene_at([visit.best_s for visit in relevance.visits]), DEAD).any()


def test_a_skim_shows_nothing_dead_and_keeps_its_sound(raw, tmp_path):
    plan = textlapse.make(raw, tmp_path / "reel.mp4", length=30, style="skim")
    assert not np.isin(scene_at(plan.source_time(np.arange(0, 30, 0.25))), DEAD).any()
    pictures, sound = media.pictures(tmp_path / "reel.mp4"), media.sound(tmp_path / "reel.mp4")
    assert len(pictures) == 30 * FPS
    assert pictures.mean(axis=(1, 2, 3)).min() > 30
    for part in plan.segments:
        middle_s = float(plan.output_time((part.start + part.end) / 2))
        assert media.pitch_hz(media.part(sound, middle_s - 0.5, middle_s + 0.5)) == 440
    # A click would be a step far larger than any in the tone itself.
    assert np.abs(np.diff(sound)).max() < 0.012


@pytest.mark.parametrize("style", ["fastforward", "timelapse"])
def test_the_other_styles_race_through_what_is_dead(raw, style):
    plan = textlapse.plan(raw, speed=5, style=style)
    middles_s = [(SCENES.index(name) + 0.5) * SCENE_S for name in DEAD]
    assert plan.speed_at(plan.output_time(middles_s)).min() > 5
    assert min(segment.speed for segment in plan.segments) < 2


@pytest.mark.parametrize("style", ["fastforward", "timelapse", "skim"])
@pytest.mark.parametrize(("name", "seconds"), [("black", 10), ("parked", 10), ("coins", 1)])
def test_a_dead_or_tiny_video_still_gets_its_length(tmp_path, name, seconds, style):
    video = film(tmp_path / "odd.mp4", scene(name)[: seconds * FPS])
    assert textlapse.plan(video, speed=2, style=style).length_s == pytest.approx(seconds / 2)


def test_a_small_subject_before_a_fixed_camera_is_not_dead(tmp_path):
    pictures = pan("coffee.png", px_per_s=0, seconds=24)
    for number, picture in enumerate(pictures[48:]):
        picture[150:166, 5 * number : 5 * number + 16] = 0
    source = probe(film(tmp_path / "tripod.mp4", pictures))
    time_s = np.array([at_s for at_s, _ in embeddings.sample(source)])
    measured = activity.measure_samples(source.path, embeddings.sample(source), tmp_path)
    assert np.isnan(dead_scores(time_s, measured)).tolist() == (time_s >= 12).tolist()


def test_motion_does_not_depend_on_frame_rate_or_keyframes(tmp_path):
    slow = media.from_pictures(tmp_path / "3.mp4", pan("coins.png", 3, 8), "-g 999", 3)
    fast = media.from_pictures(tmp_path / "60.mp4", pan("coins.png", 60, 8), "-preset ultrafast -g 120", 60)
    first, second = (
        activity.measure_samples(path, embeddings.sample(probe(path)), tmp_path).measures
        for path in (slow, fast)
    )
    assert len(first["change"]) > len(second["change"])
    for name in ("change", "moved", "shift"):
        assert np.median(first[name]) == pytest.approx(np.median(second[name]), rel=0.1)


def test_weights_decide_the_ranking(raw, tmp_path):
    earliest_first = Head([(np.array([[0, 0, 9.0, 0, 0, 0]]).T, np.zeros(1))])
    Ranker({"place": earliest_first}, {"place": 1.0}).save(tmp_path / "own.safetensors")
    plan = textlapse.plan(raw, length=6, style="skim", weights=tmp_path / "own.safetensors")
    assert plan.segments[-1].end <= SCENE_S


def test_a_ranker_of_other_features_is_refused(raw, tmp_path):
    wide = Head([(np.zeros((1024, 1)), np.zeros(1))])
    Ranker({"motion": wide}, {"motion": 1.0}).save(tmp_path / "i3d.safetensors")
    with pytest.raises(InputError, match="trained on other features"):
        textlapse.plan(raw, length=6, weights=tmp_path / "i3d.safetensors")


def test_a_warm_plan_imports_no_heavy_library(raw):
    textlapse.plan(raw, length=9)
    code = f"import sys, textlapse; textlapse.plan({str(raw)!r}, length=9, style='skim'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "sklearn", "scipy", "openvino"} & set(loaded.split())
