import numpy as np
import pytest

from features.train.loop import Session
from features.train.schedule import Schedule
from features.train.vdan.takes import train_takes
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.evidence import Evidence, is_take
from textlapse.networks.inputs import Reading, Sentence
from textlapse.networks.tensors import on_arrays

pytestmark = pytest.mark.model

AXES = np.eye(16, dtype=np.float32)
STEP = [Sentence(AXES[15], AXES[15:])]


def take(start, seed, seconds=30):
    """A fixed view in which something stirs for six seconds, and the labels of those."""
    shown = (np.arange(seconds) >= start) & (np.arange(seconds) < start + 6)
    stir = np.random.default_rng(seed).normal(size=(seconds, 16)) * np.where(shown, 0.1, 0.02)[:, None]
    vectors = AXES[0] + stir * (1 - AXES[15])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Embeddings(seconds, np.arange(float(seconds)), vectors.astype(np.float32)), shown[None] * 1.0


def evidence(clip, looking=True):
    return Evidence.of(
        clip, STEP, Reading(None, None, None, np.zeros((1, len(clip.time_s)))) if looking else None
    )


def trained(cues, starts):
    takes = [(evidence(clip, "activity" in cues), shown) for clip, shown in map(take, starts, range(99))]
    model, _ = train_takes(cues, takes[4:], takes[:4], Schedule(epochs=5, learning_rate=0.03), Session())
    return on_arrays(model)


def test_activity_finds_a_step_where_the_text_matches_nothing():
    model = trained(("match", "activity"), range(2, 22))
    for start in (3, 20):
        assert start <= evidence(take(start, 100)[0]).probability(model).argmax() < start + 6


def test_the_blind_control_learns_the_usual_place_and_ignores_the_picture():
    model = trained(("position",), [4] * 12)
    early, late = (evidence(take(start, 100)[0], looking=False).probability(model) for start in (4, 20))
    assert 4 <= late.argmax() < 10
    assert early.tolist() == late.tolist()


def test_neither_a_long_video_nor_an_edited_one_is_a_take():
    short = take(3, 0)[0]
    other_scene = Embeddings(30, short.time_s, short.vectors[:, ::-1])
    assert [is_take(clip) for clip in (short, take(3, 0, 91)[0], Embeddings.join([short, other_scene]))] == [
        True,
        False,
        False,
    ]
