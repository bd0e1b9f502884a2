"""The scorer with the real model, on recordings assembled from the sample photographs."""

from itertools import pairwise

import numpy as np
import pytest

from textlapse.core.plan import Plan
from textlapse.demo import PHOTOS, write_sample
from textlapse.extract.embeddings import Embeddings, embed_video
from textlapse.score.clip import match
from textlapse.video import probe

SCENE_S = 8


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Makes the embeddings of a video that shows the named photographs in turn."""
    video = tmp_path_factory.mktemp("photos") / "all.mp4"
    write_sample(video, seconds_each=SCENE_S, size=(320, 180), fps=2)
    whole = embed_video(probe(video))

    def scene(name):
        index = list(PHOTOS).index(name)
        inside = whole.time_s // SCENE_S == index
        return Embeddings(SCENE_S, whole.time_s[inside] - index * SCENE_S, whole.vectors[inside])

    return lambda names: Embeddings.join([scene(name) for name in names.split()])


def sentences(names):
    return [PHOTOS[name].sentence for name in names.split()]


def scenes_found(embeddings, steps):
    relevance = match(embeddings, steps)
    return [[int(v.best_s // SCENE_S) for v in relevance.visits if v.step == n] for n in range(len(steps))]


def test_steps_in_order_are_found_with_their_edges(recording):
    relevance = match(
        recording("bricks cat grass coffee coins rocket gravel"), sentences("cat coffee rocket")
    )
    spans = [step.spans for step in Plan.of((), (), relevance).steps]
    assert np.array(spans) == pytest.approx(np.array([[[8, 16]], [[24, 32]], [[40, 48]]]), abs=2)


def test_a_text_in_no_order_is_not_forced_into_one(recording):
    video = recording("bricks cat grass coffee coins rocket astronaut")
    assert scenes_found(video, sentences("astronaut rocket coffee cat")) == [[6], [5], [3], [1]]


def test_order_tells_apart_steps_that_look_the_same(recording):
    video = recording("cat grass coffee bricks cat coins rocket")
    assert scenes_found(video, sentences("cat coffee cat rocket")) == [[0], [2], [4], [6]]


@pytest.mark.parametrize(
    ("steps", "expected"), [(["a cat"], [[1, 3, 6]]), (sentences("cat coffee"), [[1, 3, 6], [4]])]
)
def test_a_subject_is_found_each_time_it_comes_back(recording, steps, expected):
    assert scenes_found(recording("bricks cat grass cat coffee gravel cat coins"), steps) == expected


def test_an_absent_step_is_left_out_and_the_others_keep_their_places(recording):
    steps = [*sentences("cat"), "A red double-decker bus crosses a bridge.", *sentences("rocket")]
    assert scenes_found(recording("bricks cat grass coins rocket gravel"), steps) == [[1], [], [4]]


@pytest.mark.parametrize(
    "steps", [["a tractor"], ["Boil the pasta.", "Fry the onions in a pan.", "Grate the cheese."]]
)
def test_an_unrelated_text_matches_nothing(recording, steps):
    assert match(recording("bricks cat grass astronaut rocket galaxies"), steps).visits == ()


def test_a_subject_that_fills_most_of_the_video_is_found_throughout(recording):
    relevance = match(recording("cat " * 18 + "bricks"), ["a cat"])
    assert Plan.of((), (), relevance).steps[0].spans == (pytest.approx((0, 18 * SCENE_S), abs=2),)
    assert len(relevance.visits) > 1


def test_steps_are_found_in_one_take_with_no_cuts(recording):
    cut = recording("grass cat coins coffee bricks rocket gravel")
    nearness = np.exp(-0.5 * ((cut.time_s[:, None] - cut.time_s) / 3) ** 2)
    drifting = (nearness @ cut.vectors).astype(np.float32)
    drifting /= np.linalg.norm(drifting, axis=1, keepdims=True)
    take = Embeddings(cut.duration_s, cut.time_s, drifting)
    assert scenes_found(take, sentences("cat coffee rocket")) == [[1], [3], [5]]


@pytest.mark.parametrize("seed", range(12))
def test_visits_are_sound_for_any_sampling_and_any_number_of_steps(recording, seed):
    random = np.random.default_rng(seed)
    vectors = recording(" ".join(PHOTOS)).vectors
    count = [1, 2, 5, 200][seed % 4]
    time_s = np.cumsum(random.uniform(0.1, 4, count))
    video = Embeddings(time_s[-1] + 0.1, time_s, vectors[np.sort(random.integers(len(vectors), size=count))])
    relevance = match(video, sentences(" ".join(random.choice(list(PHOTOS), random.integers(1, 15)))))

    assert np.all((relevance.score >= 0) & (relevance.score <= 1))
    assert all(0 <= v.start_s <= v.best_s <= v.end_s <= video.duration_s for v in relevance.visits)
    assert all(v.start_s < v.end_s and 0 <= v.confidence <= 1 for v in relevance.visits)
    assert all(before.end_s <= after.start_s for before, after in pairwise(relevance.visits))
