import json

import pytest

from features.datasets.corpus import write_corpus
from features.datasets.readers import read_dataset
from features.store import Store
from features.train.topics.virtual_users import User, Users, users, write_posts
from textlapse.text.interests import find_interests

pytestmark = pytest.mark.model

SETTINGS = Users(interests={}, posts=30, units=48, epochs=40, temperature=0.8)


def test_a_user_learns_to_like_its_subject_and_writes_the_same_each_time():
    user = User("animals", "13", ("a dog runs", "a dog sleeps", "a horse eats", "a dog barks") * 8)
    posts, loss = write_posts(user, SETTINGS, 0)
    assert len(posts) == 30
    assert loss < 0.5
    assert find_interests(posts).chief[:2] == ("dog", "horse")
    assert write_posts(user, SETTINGS, 0)[0] == posts


def test_users_learn_from_training_clips_alone(tmp_path):
    clips = {"a": (13, "train"), "b": (13, "test"), "c": (9, "test")}
    videos = [{"video_id": name, "category": kind, "split": split} for name, (kind, split) in clips.items()]
    sentences = [{"video_id": name, "caption": f"clip {name}"} for name in clips]
    (tmp_path / "videodatainfo.json").write_text(json.dumps({"videos": videos, "sentences": sentences}))
    for name in clips:
        (tmp_path / f"{name}.mp4").touch()
    store = Store(tmp_path)
    write_corpus([read_dataset(tmp_path)], {}, store.folder("corpus"))
    assert list(users(store, {"animals": 13, "vehicles": 9})) == [User("animals", "13", ("clip a",))]
