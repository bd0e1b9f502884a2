from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from textlapse.networks import picture_backbones, text_backbones

pytestmark = pytest.mark.model


def frames(*names):
    photos = (Image.open(files("skimage") / "data" / name).convert("RGB") for name in names)
    return [(float(n), np.asarray(photo.resize((224, 224)))) for n, photo in enumerate(photos)]


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


@pytest.fixture
def video(tmp_path):
    """Its content only names the entry in the cache."""
    (tmp_path / "video").write_text("any")
    return tmp_path / "video"


def test_resnet_sees_two_views_of_one_thing_as_alike_and_is_cached(video):
    shown = frames("motorcycle_left.png", "motorcycle_right.png", "chelsea.png")
    left, right, cat = vectors = picture_backbones.describe(video, "resnet50", shown, "cpu")
    assert (vectors.shape, vectors.dtype) == ((3, 2048), np.float32)
    assert cosine(left, right) > 0.8 > 0.4 > cosine(left, cat)
    assert np.array_equal(picture_backbones.describe(video, "resnet50", [], "cpu"), vectors)


def test_xclip_gives_each_group_of_pictures_one_vector_even_a_short_one(video):
    shown = frames(*["chelsea.png"] * 8, *["rocket.jpg"] * 8, *["chelsea.png"] * 3)
    vectors = picture_backbones.describe(video, "xclip", shown, "cpu")
    assert vectors.shape == (19, 512)
    assert vectors[[*range(1, 8), 16, 17, 18]] == pytest.approx(vectors[[0] * 10], abs=1e-4)
    assert cosine(vectors[0], vectors[8]) < 0.8


def test_bert_knows_like_sentences_and_overlooks_padding():
    texts = ["Chop the onions.", "Slice the garlic.", "The senate passed the budget after a long debate."]
    onions, garlic, senate = text_backbones.embed("bert", texts, "cpu")
    assert cosine(onions, garlic) > cosine(onions, senate) + 0.1
    assert text_backbones.embed("bert", texts[:1], "cpu")[0] == pytest.approx(onions, abs=1e-4)
