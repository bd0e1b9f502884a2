"""The fitted scorer with the real models, on recordings assembled from the sample photographs."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageDraw

import textlapse
from textlapse.core.plan import Plan
from textlapse.core.relevance import SURE
from textlapse.core.transcript import Cue
from textlapse.demo import PHOTOS, write_sample
from textlapse.errors import InputError
from textlapse.extract.clip import load_clip
from textlapse.extract.embeddings import Embeddings, embed_video
from textlapse.score import clip
from textlapse.score.locate import locate
from textlapse.score.locate.alignment import Alignment
from textlapse.score.locate.model import Network
from textlapse.storage import weights
from textlapse.video import probe

pytestmark = pytest.mark.model

SCENE_S = 8
RECIPE = ["Whisk the eggs with the sugar.", "Melt the butter in a pan.", "Bake the cake for forty minutes."]
AS_ON_A_SITE = [
    "Whisk 3 large eggs with 150 g (3/4 cup) of sugar. Don't rush this!",
    "Meanwhile, melt 100 g of butter in a small pan over a low heat. Set aside.",
    "Bake for 40 minutes, or until the cake springs back. It keeps for 3 days in a tin.",
]
TALK = {
    3: "Hello and welcome back to my channel.",
    14: "So first I beat the eggs and",
    17: "the sugar together until pale",
    30: "My neighbour got a new dog last week.",
    52: "Next the butter goes in the pan to melt.",
    70: "It has been raining all day.",
    96: "The cake now bakes for about forty minutes.",
    115: "Please like and subscribe, and see you next time.",
}
LINES = [Cue(at_s, at_s + 3, text) for at_s, text in TALK.items()]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    video = tmp_path_factory.mktemp("photos") / "all.mp4"
    write_sample(video, seconds_each=SCENE_S, size=(320, 180), fps=2)
    return video


@pytest.fixture(scope="module")
def recording(photos):
    """Makes the embeddings of a video that shows the named photographs in turn."""
    whole = embed_video(probe(photos))

    def scene(name):
        index = list(PHOTOS).index(name)
        inside = whole.time_s // SCENE_S == index
        return Embeddings(SCENE_S, whole.time_s[inside] - index * SCENE_S, whole.vectors[inside])

    return lambda names: Embeddings.join([scene(name) for name in names.split()])


def located(video, steps, lines=()):
    return clip.match(video, steps, clip.load_model(), said=lines)


def captions(names):
    return [PHOTOS[name].sentence for name in names.split()]


def scenes_found(video, steps, lines=()):
    visits = located(video, steps, lines).visits
    return [[int(v.best_s // SCENE_S) for v in visits if v.step == n] for n in range(len(steps))]


def test_steps_in_order_are_found_with_their_edges(recording):
    result = located(recording("bricks cat grass coffee coins rocket gravel"), captions("cat coffee rocket"))
    spans = [step.spans for step in Plan.of((), (), result).steps]
    assert np.array(spans) == pytest.approx(np.array([[[8, 16]], [[24, 32]], [[40, 48]]]), abs=2.5)
    assert result.fits
    assert all(answer.confidence >= SURE for answer in result.answers)


def test_a_text_in_no_order_is_not_forced_into_one(recording):
    video = recording("bricks cat grass coffee coins rocket astronaut")
    assert scenes_found(video, captions("astronaut rocket coffee cat")) == [[6], [5], [3], [1]]


def test_order_tells_apart_steps_that_look_the_same(recording):
    video = recording("cat grass coffee bricks cat coins rocket")
    assert scenes_found(video, captions("cat coffee cat rocket")) == [[0], [2], [4], [6]]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["a cat"], [[1, 3, 6]]),
        (["cat", "coffee"], [[1, 3, 6], [4]]),
        (captions("cat coffee"), [[1, 3, 6], [4]]),
    ],
)
def test_a_subject_is_found_each_time_it_comes_back(recording, steps, expected):
    assert scenes_found(recording("bricks cat grass cat coffee gravel cat coins"), steps) == expected


def test_a_subject_that_fills_most_of_the_video_is_found_throughout(recording):
    result = located(recording("cat " * 18 + "bricks"), ["a cat"])
    assert Plan.of((), (), result).steps[0].spans == (pytest.approx((0, 18 * SCENE_S), abs=4),)
    assert len(result.visits) > 1


def test_an_absent_step_is_left_out_and_the_others_keep_their_places(recording):
    steps = [*captions("cat"), "A red double-decker bus crosses a bridge.", *captions("rocket")]
    assert scenes_found(recording("bricks cat grass coins rocket gravel"), steps) == [[1], [], [4]]


@pytest.mark.parametrize("steps", [["a tractor"], RECIPE])
def test_an_unrelated_text_does_not_fit(recording, steps):
    result = located(recording("bricks cat grass astronaut rocket galaxies"), steps)
    assert result.visits == ()
    assert not result.fits


@pytest.mark.parametrize(("subject", "shown"), [("cats", True), ("horses", False)])
def test_a_subjects_presence_hangs_on_neither_wording_nor_company(recording, subject, shown):
    video = recording("bricks cat grass coffee coins rocket gravel")
    for wording in ("{}", "I can see some {}.", "Show me the parts with {}"):
        for company in ([], ["coffee"], ["There is a tractor", "I can see a red bus"]):
            steps = (wording.format(subject), *company)
            result = located(video, steps)
            assert result.steps == steps
            assert (result.answers[0].confidence > 0) == shown


def test_steps_are_found_in_one_take_with_no_cuts(recording):
    cut = recording("grass cat coins coffee bricks rocket gravel")
    nearness = np.exp(-0.5 * ((cut.time_s[:, None] - cut.time_s) / 3) ** 2)
    drifting = (nearness @ cut.vectors).astype(np.float32)
    drifting /= np.linalg.norm(drifting, axis=1, keepdims=True)
    take = Embeddings(cut.duration_s, cut.time_s, drifting)
    assert scenes_found(take, captions("cat coffee rocket")) == [[1], [3], [5]]


def test_steps_are_not_put_on_an_opening_teaser(recording):
    glimpses = [
        Embeddings(2, np.zeros(1), recording(name).vectors[:1]) for name in ("cat", "coffee", "rocket")
    ]
    video = Embeddings.join([*glimpses, recording("bricks cat grass coffee coins rocket gravel")])
    moments_s = [
        np.mean(answer.candidates[0]) for answer in located(video, captions("cat coffee rocket")).answers
    ]
    assert moments_s == pytest.approx([18, 34, 50], abs=4)


@pytest.mark.xfail(strict=True, reason="CLIP reads the card, and the step leans on the others' presence.")
def test_a_step_that_is_never_shown_is_not_put_on_the_title_card(recording):
    card = Image.new("RGB", (224, 224), "white")
    ImageDraw.Draw(card).multiline_text(
        (112, 112), "Easy oven\nbaked cake", "black", font_size=32, anchor="mm"
    )
    title = Embeddings(6, np.zeros(1), load_clip().embed_images(np.array(card)[None]))
    video = Embeddings.join([title, recording("bricks cat grass coffee coins rocket")])
    steps = ["Preheat the oven to 180 degrees.", *captions("cat coffee rocket")]
    assert [answer.confidence > 0 for answer in located(video, steps).answers] == [False, True, True, True]


@pytest.mark.parametrize("count", [40, 150, 400])
def test_a_long_unrelated_text_does_not_fit(recording, count):
    verbs, foods = "Chop Fry Boil Peel Slice Grate Season Drain", "onions pasta carrots beef rice leeks tofu"
    pairs = np.random.default_rng(0).integers((8, 7), size=(count, 2))
    steps = [f"{verbs.split()[a]} the {foods.split()[b]} in the pan." for a, b in pairs]
    result = located(recording("bricks cat grass coins rocket " * 3), steps)
    assert not result.fits
    assert sum(answer.confidence > 0 for answer in result.answers) <= count / 20


def test_nobody_is_found_in_a_long_empty_view(recording):
    assert located(recording("bricks " * 100), ["a person"]).visits == ()


def test_other_weights_are_used_if_they_were_fitted_for_these_encoders(photos, tmp_path):
    def found(**options):
        return textlapse.plan(photos, **{"text": "a cat", "speed": 4} | options).steps[0].found

    model, path = clip.load_model(), tmp_path / "locate.safetensors"
    doubting = replace(model, presence=Network({**model.presence.tensors, "output_bias": np.array([-99.0])}))
    doubting.save(path, clip.encoders())
    assert found(weights=weights.shipped("locate"))
    assert not found(weights=path)

    with pytest.raises(InputError, match="weights for highlight, not locate"):
        found(weights=weights.shipped("highlight"))
    for role in clip.encoders():
        model.save(path, clip.encoders() | {role: "another"})
        with pytest.raises(InputError, match=f"fitted for {role} embedded by another"):
            found(weights=path)


@pytest.mark.parametrize("same_language", [True, False])
@pytest.mark.parametrize("steps", [RECIPE, AS_ON_A_SITE])
@pytest.mark.parametrize("pictures", ["bricks " * 16, "bricks cat grass rocket " * 4])
def test_words_place_the_steps_that_the_picture_does_not_show(recording, pictures, steps, same_language):
    seen = clip.pictures_of(recording(pictures), clip.embed_steps(steps))
    heard = replace(clip.speech_of(steps, LINES), same_language=same_language)
    answers = locate(steps, seen, heard, clip.load_model()).answers
    assert all(answer.confidence > 0 for answer in answers)
    assert [np.mean(answer.candidates[0]) for answer in answers] == pytest.approx([19, 56, 100], abs=10)


def test_idle_talk_leaves_the_picture_to_decide(recording):
    video = recording("bricks cat grass coffee coins rocket gravel")
    assert scenes_found(video, captions("cat coffee rocket"), LINES[:5]) == [[1], [3], [5]]


def test_order_is_believed_only_where_it_holds():
    logits = -np.abs(np.arange(200) - np.arange(10, 200, 20)[:, None]).astype(np.float32)
    assert Alignment(logits, np.ones(200), 0).in_order > 0.99
    assert Alignment(logits[::-1], np.ones(200), 0).in_order < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_answers_are_sound_for_any_sampling_and_any_number_of_steps(recording, seed):
    random = np.random.default_rng(seed)
    vectors = recording(" ".join(PHOTOS)).vectors
    count = [1, 2, 5, 200][seed % 4]
    time_s = np.cumsum(random.uniform(0.1, 4, count))
    video = Embeddings(time_s[-1] + 0.1, time_s, vectors[np.sort(random.integers(len(vectors), size=count))])
    steps = captions(" ".join(random.choice(list(PHOTOS), random.integers(1, 40))))
    result = located(video, [*steps, "?"], LINES[: seed % 3])

    assert np.all((result.score >= 0) & (result.score <= 1))
    assert all(0 <= v.start_s <= v.best_s <= v.end_s <= video.duration_s for v in result.visits)
    assert all(v.start_s < v.end_s and 0 <= v.confidence <= 1 for v in result.visits)
    assert all(before.end_s <= after.start_s for before, after in pairwise(result.visits))
    assert {v.step for v in result.visits} == {
        n for n, answer in enumerate(result.answers) if answer.confidence
    }
    assert all(1 <= len(set(a.candidates)) == len(a.candidates) <= 3 for a in result.answers)
    assert all(0 <= start < end <= video.duration_s for a in result.answers for start, end in a.candidates)
