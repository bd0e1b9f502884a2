"""Stored features last only as long as the code that made them."""

import os

import numpy as np
import pytest

from features import code, extracting
from features.datasets.corpus import write_corpus
from features.datasets.readers import read_dataset
from features.extractors import faces
from features.frames import EXTRACTOR, write_frames
from features.store import Store
from textlapse import demo
from textlapse.extract import cache
from textlapse.storage.digests import content_digest


@pytest.fixture
def store(tmp_path):
    (tmp_path / "mine").mkdir()
    demo.write_sample(
        path := tmp_path / "mine/a.mp4", photos=["rocket"], seconds_each=1, size=(160, 90), fps=2
    )
    store = Store(tmp_path)
    write_corpus([read_dataset(path.parent)], {"mine/a.mp4": content_digest(path)}, store.folder("corpus"))
    write_frames(store.files()[0], tmp_path / "out" / store.files()[0].entry(EXTRACTOR))
    return store


def score(store):
    [video] = store.files()
    store.renew(store.folder("features") / "faces", *extracting.modules_of("faces"))
    extracting.extract("faces", video, store, "cpu")
    return cache.read(store.folder("features") / video.entry(faces.EXTRACTOR)).columns["score"][0]


def test_an_edited_extractor_runs_again_and_an_unedited_one_does_not(store, monkeypatch):
    assert score(store) == 0
    monkeypatch.setattr(faces, "face_score", lambda picture, aspect: 7.0)
    assert score(store) == 0
    store.prune("features", [])
    assert score(store) == 0, "the command's cache gives its copy back"
    monkeypatch.setattr(code, "digest", lambda *modules: "edited")
    assert score(store) == 7


@pytest.mark.parametrize(("made_s", "expected"), [(1 << 33, 7), (0, 0)])
def test_what_the_command_made_is_taken_only_if_newer_than_the_code(store, feature_cache, made_s, expected):
    entry = feature_cache / store.files()[0].entry(faces.EXTRACTOR)
    cache.write(entry, cache.Features({"score": np.array([7.0])}))
    os.utime(entry, (made_s, made_s))
    assert score(store) == expected
