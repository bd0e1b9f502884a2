"""Both scorers of posts, and Bag of Topics with a text, through the API and on the real models."""

import subprocess
import sys

import pytest

import textlapse
from textlapse.cli.summary import summarise
from textlapse.demo import write_sample
from textlapse.errors import InputError, TextlapseError
from textlapse.score.topics.clusters import fit
from textlapse.text import language_model

pytestmark = pytest.mark.model

SCENES = ["bricks", "cat", "grass", "coffee", "coins", "cat", "rocket", "gravel"]
SCENE_S = 6


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "long.mp4"
    write_sample(path, photos=SCENES, seconds_each=SCENE_S, size=(320, 180), fps=2)
    return path


@pytest.fixture(autouse=True)
def feature_cache():
    """The tests share one analysis of the video."""


def shares(plan):
    """Of the output, by photograph."""
    share = dict.fromkeys(SCENES, 0.0)
    for number, name in enumerate(SCENES):
        start_s, end_s = plan.output_time([number * SCENE_S, (number + 1) * SCENE_S])
        share[name] += (end_s - start_s) / plan.length_s
    return share


def found(plan):
    return {s.text: [SCENES[int((a + b) / 2 // SCENE_S)] for a, b in s.spans] for s in plan.steps}


def from_posts(video, tmp_path, posts, **options):
    (tmp_path / "posts.txt").write_text("\n".join(posts))
    return textlapse.plan(video, posts=tmp_path / "posts.txt", speed=6, **options)


@pytest.mark.parametrize("scorer", [None, "topics"])
def test_time_goes_to_every_sight_of_what_is_liked(video, tmp_path, scorer):
    posts = ["I love my cat", "What a cute kitten", "Cats are the best", "Great day", "I hate coffee"]
    plan = from_posts(video, tmp_path, posts, scorer=scorer)
    assert plan.length_s == pytest.approx(8)
    assert shares(plan)["cat"] > 0.7
    assert [name for names in found(plan).values() for name in names] == ["cat", "cat"]


@pytest.mark.parametrize("scorer", [None, "topics"])
def test_two_interests_are_both_shown_and_named(video, tmp_path, scorer):
    plan = from_posts(video, tmp_path, ["I love coffee", "I love rockets"], scorer=scorer)
    assert found(plan) == {"coffee": ["coffee"], "rocket": ["rocket"]}


@pytest.mark.parametrize("scorer", [None, "topics"])
def test_a_thing_grumbled_about_more_than_praised_gets_no_time(video, tmp_path, scorer):
    posts = ["I like coffee"] * 5 + ["I hate coffee"] * 6 + ["I love rockets"]
    share = shares(from_posts(video, tmp_path, posts, scorer=scorer))
    assert share["rocket"] > 0.6 > 0.1 > share["coffee"]


@pytest.mark.parametrize("scorer", [None, "topics"])
def test_an_interest_that_is_absent_leaves_an_even_pace(video, tmp_path, scorer):
    plan = from_posts(video, tmp_path, ["I love skiing", "I love my guitar"], scorer=scorer)
    assert not any(step.found for step in plan.steps)
    assert len(plan.segments) == 1


@pytest.mark.parametrize("scorer", [None, "topics"])
def test_an_interest_shown_under_a_kindred_name_is_not_called_missing(video, tmp_path, scorer):
    plan = from_posts(video, tmp_path, ["I love my cat", "I love kittens", "I love my pet"], scorer=scorer)
    assert [name for names in found(plan).values() for name in names] == ["cat", "cat"]
    assert all(step.found for step in plan.steps)
    assert "Not found" not in summarise(plan, tmp_path / "plan.json")


def test_a_second_run_on_the_same_posts_needs_no_spacy(video, tmp_path):
    from_posts(video, tmp_path, ["I love coffee"], scorer="topics")
    options = {"posts": str(tmp_path / "posts.txt"), "scorer": "topics", "speed": 6}
    run = f"textlapse.plan({str(video)!r}, **{options})"
    code = f"import sys, textlapse; {run}; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_liking_spreads_to_kindred_things(video, tmp_path):
    share = shares(from_posts(video, tmp_path, ["I love tea", "I enjoy a good cappuccino"]))
    assert max(share, key=share.get) == "coffee"


def test_topics_follow_the_steps_of_a_text(video):
    steps = ["Drink the coffee.", "Tune the violin.", "Launch the rockets."]
    plan = textlapse.plan(video, text="\n".join(steps), scorer="topics", speed=6)
    assert list(found(plan).values()) == [["coffee"], [], ["rocket"]]


def test_topics_can_come_from_a_file(video, tmp_path):
    fit(1)[0].save(tmp_path / "one.safetensors")
    options = {"text": "violin", "scorer": "topics", "speed": 6}
    assert not textlapse.plan(video, **options).steps[0].found
    # With a single topic, any noun is like any other.
    assert textlapse.plan(video, weights=tmp_path / "one.safetensors", **options).steps[0].found


def test_topics_refuse_what_they_cannot_use(video, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="English nouns"):
        textlapse.plan(video, text="very quickly", scorer="topics", speed=6)
    with pytest.raises(InputError, match="damaged"):
        textlapse.plan(video, text="cat", scorer="topics", speed=6, weights=video)
    monkeypatch.setattr(language_model, "MODEL", "en_core_absent")
    with pytest.raises(TextlapseError, match="-m spacy download en_core_absent"):
        textlapse.plan(video, text="cat", scorer="topics", speed=6)
