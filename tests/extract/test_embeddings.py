import threading
from contextlib import contextmanager

import numpy as np
import pytest

from textlapse import progress
from textlapse.demo import write_sample
from textlapse.extract import embeddings
from textlapse.extract.clip import load_clip
from textlapse.extract.embeddings import Embeddings, duration_s, embed_recording, embed_video, sample
from textlapse.video import probe

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "sample.mp4"
    write_sample(path, photos=["cat", "rocket"], seconds_each=5, size=(320, 180), fps=5)
    return path


def test_each_vector_belongs_to_its_time(video, monkeypatch):
    monkeypatch.setattr(embeddings, "_BATCH", 3)
    found = embed_video(probe(video))
    assert found.duration_s == pytest.approx(10)
    assert found.time_s.tolist() == [time_s for time_s, _ in sample(probe(video))]
    similarity = found.vectors @ load_clip().embed_texts(["a cat", "a rocket"]).T
    assert similarity.argmax(axis=1).tolist() == (found.time_s >= 5).tolist()


def test_a_picture_that_stands_still_is_embedded_once(video, monkeypatch):
    (_, cat), *_, (_, rocket) = sample(probe(video))
    pictures = [cat, cat.copy(), rocket, rocket.copy(), rocket.copy(), cat]
    clip, counts = load_clip("cpu"), []
    embed = clip.embed_images
    expected = embed(np.stack(pictures))
    monkeypatch.setattr(clip, "embed_images", lambda images: counts.append(len(images)) or embed(images))
    found = embed_video(probe(video), frames=enumerate(pictures))
    np.testing.assert_allclose(found.vectors, expected, atol=1e-3)
    assert sum(counts) == 3


def test_a_second_run_needs_neither_the_model_nor_a_pass_over_the_file(video, monkeypatch):
    assert duration_s(probe(video)) == pytest.approx(10)
    first = embed_video(probe(video))
    source = probe(video)
    monkeypatch.setattr(embeddings, "load_clip", None)
    monkeypatch.setattr(type(source), "duration_s", None)
    again = embed_video(source)
    assert duration_s(source) == again.duration_s == first.duration_s
    np.testing.assert_array_equal(again.time_s, first.time_s, strict=True)
    np.testing.assert_array_equal(again.vectors, first.vectors, strict=True)


def test_stored_frames_give_the_same_file_without_decoding(video, tmp_path, monkeypatch):
    embed_video(probe(video), root=tmp_path / "decoded")
    frames = list(sample(probe(video)))
    monkeypatch.setattr(embeddings, "sample_frames", None)
    embed_video(probe(video), root=tmp_path / "stored", frames=frames)
    decoded, stored = sorted(tmp_path.rglob("*.parquet"))
    assert (decoded.name, decoded.read_bytes()) == (stored.name, stored.read_bytes())


def test_an_interrupted_run_leaves_no_entry_and_no_decoder(video, feature_cache, monkeypatch):
    class Interrupted:
        def embed_images(self, images):
            if len(images):
                raise KeyboardInterrupt

    monkeypatch.setattr(embeddings, "_BATCH", 2)
    monkeypatch.setattr(embeddings, "load_clip", lambda device: Interrupted())
    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        embed_video(probe(video))
    assert set(threading.enumerate()) <= threads
    assert not list(feature_cache.glob("embeddings/*"))


def test_a_recording_has_one_bar_and_embeds_only_the_files_that_are_new(video, tmp_path, monkeypatch):
    clips = [tmp_path / f"{photo}.mp4" for photo in ("cat", "rocket")]
    for path in clips:
        write_sample(path, photos=[path.stem], seconds_each=3, size=(160, 90), fps=5)
    recording = [probe(path) for path in (clips[0], video, clips[1])]
    embed_video(recording[1])
    bars = {}

    @contextmanager
    def bar(label, total):
        assert label != "Analyse" or label not in bars
        yield bars.setdefault(label, [total]).append if progress.visible() else lambda done: None

    monkeypatch.setattr(progress, "bar", bar)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with progress.showing():
        whole = embed_recording(recording)
    total_s, *done_s = bars["Analyse"]
    assert (total_s, done_s) == (pytest.approx(6), sorted(done_s))
    assert 3 <= done_s[-1] <= 6
    monkeypatch.setattr(embeddings, "load_clip", None)
    for again in (embed_recording(recording), Embeddings.join([*map(embed_video, recording)])):
        np.testing.assert_equal(vars(again), vars(whole))


def test_parts_join_end_to_end():
    vectors = np.eye(4, dtype=np.float32)
    parts = [
        Embeddings(2.5, np.array([0.0, 2.0]), vectors[:2]),
        Embeddings(1.0, np.array([0.5]), vectors[2:3]),
        Embeddings(4.0, np.array([1.0]), vectors[3:]),
    ]
    whole = Embeddings.join(parts)
    assert (whole.duration_s, whole.time_s.tolist()) == (7.5, [0, 2, 3, 4.5])
    assert np.array_equal(whole.vectors, vectors)
