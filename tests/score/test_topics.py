"""The arithmetic of Bag of Topics."""

import math

import numpy as np
import pytest

from textlapse.errors import InputError
from textlapse.extract.regions import Regions
from textlapse.score.topics import nouns_of
from textlapse.score.topics.bags import cosines, frame_bags, word_bags
from textlapse.score.topics.clusters import Topics, fit

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def topics():
    return Topics.default()


def regions(*rows):
    sample, confidence, words = zip(*rows, strict=True)
    return Regions(np.array(sample), np.zeros((len(rows), 4)), np.array(confidence), np.array(words))


def test_a_frame_weighs_words_by_attention_confidence_and_tf_idf(topics):
    seen = regions((0, 0.5, ["dog", "guitar"]), (0, 0.25, ["dog", ""]), (1, 1.0, ["guitar", "pizza"]))
    bags = frame_bags(seen, np.array([0.2, 0.8, 1.0]), topics).toarray()
    dog = (0.2 * 0.5 + 0.8 * 0.25) * (1 + math.log(2)) * math.log(2)
    # The guitar is in every frame, and so counts for nothing.
    expected = np.array([[dog, 0, 0], [0, 0, math.log(2)]])
    assert bags[:, topics.of(["dog", "guitar", "pizza"])] == pytest.approx(expected)

    people = word_bags([{"dog": 3, "pizza": 4}, {"qzxwv": 1}, {}], topics)
    likeness = cosines(people, frame_bags(seen, np.ones(3), topics))
    assert likeness == pytest.approx(np.array([[0.6, 0.8], [0, 0], [0, 0]]))


def test_frames_without_words_are_like_nothing(topics):
    frames = frame_bags(regions((0, 0.0, [""]), (1, 0.0, [""])), np.ones(2), topics)
    assert cosines(word_bags([{"dog": 1}], topics), frames).tolist() == [[0, 0]]


def test_topics_gather_related_words_and_are_repeatable():
    (few, coarse), (_, fine) = fit(64), fit(256)
    pizza, pasta, guitar = few.of(["pizza", "pasta", "guitar"])
    assert pizza == pasta != guitar
    assert fine < coarse
    assert (fit(64)[0].labels == few.labels).all()
    with pytest.raises(InputError, match="only 20000 word vectors"):
        fit(2**15)


def test_the_nouns_of_a_step_are_lemmas():
    assert nouns_of(["Chop the Onions quickly.", "ducks"]) == [{"onion": 1}, {"duck": 1}]
