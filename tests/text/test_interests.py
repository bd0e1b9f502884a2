import pytest

from textlapse.errors import InputError, TextlapseError
from textlapse.extract import cache
from textlapse.text import language_model
from textlapse.text.interests import LATEST_POSTS, find_interests
from textlapse.text.interests.visibility import visibility

pytestmark = pytest.mark.model


def counts(posts):
    return {interest.noun: interest.count for interest in find_interests(posts).ranked}


def test_nouns_of_positive_sentences_are_counted_as_lemmas():
    posts = ["I love my dogs! The trains are awful.", "What a lovely dog", "The bus leaves at noon."]
    assert counts(posts) == {"dog": 2}


@pytest.mark.parametrize(
    "post",
    [
        "I hate the buses but I love my bike",
        "I don\u2019t like buses.\nGreat bike",
        "I LOVE MY BIKE",
        "Love it! #bikes",
        "my bike 😍",
    ],
)
def test_posts_as_people_write_them(post):
    assert [interest.noun for interest in find_interests([post]).ranked] == ["bike"]


def test_things_to_see_rank_above_everyday_words():
    posts = ["Such a great day, the best time and a good idea"] * 9
    posts += ["I love dogs"] * 4 + ["I enjoy my bike"] * 2 + ["I like the bus", "I hate the bus"] * 5
    interests = find_interests(posts)
    assert interests.weights == {"dog": 1, "bike": 0.5}
    assert [(interest.noun, interest.count) for interest in interests.ranked] == [("dog", 4), ("bike", 2)]


def test_visibility_carries_over_to_words_it_was_not_shown():
    assert min(visibility(["heron", "gnocchi", "lagoon", "trombone"])) > 0
    assert visibility(["bureaucracy", "deadline", "optimism", "qzxwv"]) == [0, 0, 0, 0]


def test_the_cache_holds_the_interests_of_each_set_of_posts_and_nothing_else_of_them(feature_cache):
    for _ in range(2):
        assert counts(["I love dogs, says Zebedee"]) == {"dog": 1}
        assert counts(["I love dogs, says Zebedee", "I love dogs"]) == {"dog": 2}
    kept = [cache.read(path) for path in feature_cache.rglob("*.parquet")]
    assert [(list(each.columns), each.columns["noun"].tolist(), each.facts) for each in kept] == 2 * [
        (["noun", "count", "weight"], ["dog"], {})
    ]


def test_the_index_of_rows_agrees_with_spacy():
    # spaCy keys some words, such as "case" and "root", by a number of its own in place of a hash.
    words = ["dog", "Dog", "case", "root", "caf\u00e9", "qzxwv", ""]
    table = language_model.load().vocab.vectors
    assert language_model.vector_rows(words).tolist() == [table.find(key=word) for word in words]


def test_only_the_latest_posts_count():
    posts = ["I love dogs", *["ok"] * (LATEST_POSTS - 1), "I love cats"]
    assert counts(posts) == {"dog": 1}


@pytest.mark.parametrize("posts", [[], ["I hate dogs"], ["What a great day"], ["J'aime les chiens"]])
def test_posts_with_no_interest_get_a_plain_message(posts):
    with pytest.raises(InputError, match=r"no interest.*--text"):
        find_interests(posts)


def test_a_missing_model_gets_its_command(monkeypatch):
    monkeypatch.setattr(language_model, "MODEL", "en_core_web_absent")
    with pytest.raises(TextlapseError, match="-m spacy download en_core_web_absent"):
        language_model.require()
