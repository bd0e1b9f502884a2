import av
import numpy as np
import pytest

from textlapse.demo import PHOTOS, STEPS, TEXT, write_sample
from textlapse.extract.clip import load_clip
from textlapse.extract.embeddings import embed_video
from textlapse.video import SAMPLE_RATE, probe

TINY = {"photos": ["cat", "retina", "cat"], "seconds_each": 1.26, "size": (64, 96), "fps": 8}


@pytest.mark.model
def test_each_sentence_describes_its_own_scene(tmp_path):
    scenes = write_sample(tmp_path / "sample.mp4", seconds_each=3, size=(320, 180), fps=2)
    embeddings = embed_video(probe(tmp_path / "sample.mp4"))
    similarity = load_clip().embed_texts([scene.sentence for scene in scenes]) @ embeddings.vectors.T
    assert len(scenes) == len(PHOTOS)
    for scene, best_s in zip(scenes, embeddings.time_s[similarity.argmax(axis=1)], strict=True):
        assert scene.start_s <= best_s < scene.end_s, scene


def test_the_text_follows_the_default_order_with_other_scenes_between():
    assert np.diff([list(PHOTOS).index(name) for name in STEPS]).min() >= 2
    assert TEXT.splitlines()[1] == f"2. {PHOTOS[STEPS[1]].sentence}"


def test_pictures_move_and_cut_where_the_scenes_say(tmp_path):
    scenes = write_sample(tmp_path / "sample.mp4", **TINY)
    assert [scene[1:] for scene in scenes] == [(0, 1.25), (1.25, 2.5), (2.5, 3.75)]
    with av.open(tmp_path / "sample.mp4") as container:
        pictures = np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)], float)
    assert pictures.shape == (30, 96, 64, 3)
    change = np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3))
    assert change.min() > 0.5
    assert sorted(np.argsort(change)[-2:]) == [9, 19]


def test_scenes_sound_different_and_never_click(tmp_path):
    write_sample(tmp_path / "sample.mp4", **TINY)
    with av.open(tmp_path / "sample.mp4") as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert len(sound) / SAMPLE_RATE == pytest.approx(3.75, abs=0.05)
    assert 0.1 < np.abs(sound).max() < 0.7
    assert np.abs(np.diff(sound)).max() < 0.06
    first, second = np.abs(np.fft.rfft(sound[: round(2.5 * SAMPLE_RATE)].reshape(2, -1)))
    assert np.corrcoef(first, second)[0, 1] < 0.5


def test_the_seed_decides_the_bytes(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        write_sample(tmp_path / name, **TINY, seed=seed)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()
