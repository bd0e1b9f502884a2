import numpy as np
import pytest

from textlapse.demo import write_sample
from textlapse.extract import embeddings
from textlapse.extract.regions import Regions, describe_video, salient_boxes
from textlapse.extract.regions.saliency import inside, map_video, saliency_map
from textlapse.video import probe


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "two.mp4"
    write_sample(path, photos=["cat", "coffee"], seconds_each=3, size=(320, 180), fps=2)
    return probe(path)


@pytest.mark.parametrize("seed", range(8))
def test_the_first_box_holds_the_odd_thing_out(seed):
    random = np.random.default_rng(seed)
    picture = random.integers(100, 120, (224, 224, 3), np.uint8)
    x, y = random.integers(50, 174, 2)
    picture[y - 15 : y + 15, x - 15 : x + 15] = (255, 0, 0)
    heat = saliency_map(picture)
    box = salient_boxes(heat)[0]
    left, top, right, bottom = box * 224
    assert 0 <= left < x < right <= 224
    assert 0 <= top < y < bottom <= 224
    assert inside(heat, box).mean() > 1.5 * heat.mean()


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_frame_has_nothing_salient(level):
    assert salient_boxes(saliency_map(np.full((224, 224, 3), level, np.uint8))) == []


@pytest.mark.model
def test_one_decode_names_the_regions_and_fills_three_caches(source, monkeypatch):
    decodes = []
    sample = embeddings.sample
    monkeypatch.setattr(embeddings, "sample", lambda source: decodes.append(source) or sample(source))
    regions, maps, whole = describe_video(source), map_video(source), embeddings.embed_video(source)
    again = describe_video(source)
    assert len(decodes) == 1
    assert (again.words == regions.words).all()

    assert set(regions.sample) == set(range(len(maps)))
    assert len(regions.sample) > len(maps) == len(whole.time_s)
    early = whole.time_s[regions.sample] < 3
    assert ["cat" in words for words in regions.words] == early.tolist()
    assert "coffee" in regions.words[~early]
    for values in (regions.confidence, regions.attention(maps)):
        assert ((values > 0) & (values <= 1)).all()
    assert Regions.join([regions, again]).sample.max() == 2 * len(maps) - 1


@pytest.mark.model
def test_stored_frames_give_the_same_regions(source, tmp_path):
    frames = list(embeddings.sample(source))
    embeddings.embed_video(source, root=tmp_path, frames=frames)
    stored, decoded = describe_video(source, root=tmp_path, frames=frames), describe_video(source)
    for name, values in vars(decoded).items():
        assert np.array_equal(values, getattr(stored, name))
