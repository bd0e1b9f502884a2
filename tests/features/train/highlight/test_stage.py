import numpy as np
import pandas as pd
import pytest

import textlapse
from features.datasets.corpus import write_corpus
from features.datasets.readers import read_dataset
from features.evaluate.suites import highlights
from features.extractors import extraction
from features.store import Store
from features.train.highlight.examples import rated_videos, ratings
from features.train.highlight.folds import finals, folds
from features.train.highlight.training import Highlights, Trial, run_trial, write_ranker
from textlapse import demo
from textlapse.errors import InputError
from textlapse.extract import activity, cache, embeddings
from textlapse.video import probe

SETTINGS = Highlights(folds=5, ridge=2, deep_steps=10, deep_learning_rate=1e-3)
SCENE_S = 6
VIDEOS = {"a.mp4": ("cat", "astronaut", "coffee"), "b.mp4": ("astronaut", "rocket", "cat")}


def film(path, photos, seed=0):
    demo.write_sample(path, photos=photos, seconds_each=SCENE_S, size=(320, 180), fps=2, seed=seed)
    return path


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """Gives the store of two analysed videos, under any rows of labels."""
    store = Store(tmp_path_factory.mktemp("taste"))
    folder, root = store.root / "mine", store.folder("features")
    folder.mkdir()
    index, contents = [], {}
    for name, photos in VIDEOS.items():
        path = film(folder / name, photos)
        contents[f"mine/{name}"] = cache.content_digest(path)
        embeddings.embed_video(probe(path), root=root)
        activity.measure_samples(path, embeddings.sample(probe(path)), root)
        for kind in ("embeddings", "activity"):
            entry = cache.entry_path(path, extraction(kind).EXTRACTOR, root=root)
            index.append({"video": f"mine/{name}", "extractor": kind, "file": str(entry.relative_to(root))})
    pd.DataFrame(index).to_parquet(root / "index.parquet")

    def with_labels(rows):
        (folder / "labels.csv").write_text(f"video,start,end,rating\n{rows}")
        write_corpus([read_dataset(folder)], contents, store.folder("corpus"))
        return store

    return with_labels


@pytest.mark.model
def test_liked_moments_train_a_ranker_that_the_command_follows(labelled, tmp_path):
    store = labelled("a.mp4,6,12,1\nb.mp4,0,6,1\n")
    (fold,) = finals(rated_videos(store))
    write_ranker(fold, store, SETTINGS, "cpu", tmp_path / "mine.safetensors")
    unseen = film(tmp_path / "new.mp4", ("coffee", "cat", "astronaut", "coins"), seed=1)
    (own,) = textlapse.plan(unseen, length=3, style="skim", weights=tmp_path / "mine.safetensors").segments
    (shipped,) = textlapse.plan(unseen, length=3, style="skim").segments
    assert 2 * SCENE_S <= own.start < 3 * SCENE_S
    assert not 2 * SCENE_S <= shipped.start < 3 * SCENE_S


@pytest.mark.model
def test_a_test_videos_labels_have_no_say_in_its_scores(labelled):
    def scores(rows):
        store = labelled(rows)
        fold = next(fold for fold in folds(rated_videos(store), 5) if fold.test == ("mine/b.mp4",))
        return run_trial(Trial(fold, "context"), store, SETTINGS, "cpu", 0).scores

    pd.testing.assert_frame_equal(scores("a.mp4,6,12,1\nb.mp4,0,6,1"), scores("a.mp4,6,12,1\nb.mp4,12,18,1"))


@pytest.mark.model
def test_unrated_time_counts_nothing_and_a_brief_moment_is_not_lost(labelled):
    store = labelled("a.mp4,1,3,2\na.mp4,4.2,4.4,5")
    assert ratings(store, "mine/a.mp4", np.arange(7.0)).tolist() == [[0, 2, 2, 0, 0, 5, 0]]


@pytest.mark.model
def test_labels_that_prefer_nothing_are_refused(labelled, tmp_path):
    store = labelled("a.mp4,0,18,1\nb.mp4,500,510,1")
    with pytest.raises(InputError, match="nothing to learn"):
        write_ranker(next(finals(rated_videos(store))), store, SETTINGS, "cpu", tmp_path / "w.safetensors")


def test_folds_test_each_video_once_and_spread_the_categories():
    videos = pd.DataFrame(
        {"video": list("abcdef"), "category": list("xyxyxy"), "dataset": "d", "split": "all"}
    )
    made = list(folds(videos, 3))
    assert [fold.test for fold in made] == [("a", "b"), ("c", "d"), ("e", "f")]
    assert all(sorted(fold.training + fold.test) == list("abcdef") for fold in made)
    (own,) = folds(videos.assign(split=["train"] * 5 + ["val"]), 3)
    assert own.test == ("f",)


def test_map_gives_each_category_the_same_weight():
    means = {"ap of dog": np.array([0.2]), "ap of ski": np.array([0.6]), "ap of other": np.array([np.nan])}
    assert highlights.MEASURES[0].figure(means) == pytest.approx([40])
