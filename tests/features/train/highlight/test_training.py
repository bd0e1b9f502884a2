import numpy as np
import pytest
import torch

from features.evaluate.measures.ranking import average_precision
from features.train.highlight import baselines, deep, linear
from features.train.schedule import Schedule
from textlapse.score.highlight import context
from textlapse.score.highlight.clips import Clips, Rated
from textlapse.score.highlight.ranker import Ranker

pytestmark = pytest.mark.model


def videos(count, seed, noise=0.5, category=""):
    """Highlights come in runs and show in the first feature of `sound`. Each video has its own offsets."""
    random, made = np.random.default_rng(seed), []
    for _ in range(count):
        rating = random.permutation([0.0] * 6 + [1.0] * 2).repeat(8)
        streams = {
            name: (noise * random.normal(size=(64, 6)) + random.normal(size=6)).astype(np.float32)
            for name in ("appearance", "motion", "sound")
        }
        streams["sound"][:, 0] += rating
        made.append(Rated(Clips(64.0, np.arange(64) + 0.5, streams), rating, category))
    return made


def precision(scorer, test):
    return np.mean([average_precision(scorer(video.clips), video.rating) for video in test])


def test_a_third_stream_is_weighted_by_what_it_knows():
    ranker = linear.train(videos(20, seed=0), ridge=1)
    assert ranker.fusion["sound"] > 0.8
    assert precision(ranker.score, videos(10, seed=1)) > 0.9


def test_context_overcomes_noise():
    ranker, test = linear.train(videos(20, 0, noise=1.2), ridge=1), videos(20, 1, noise=1.2)
    assert precision(ranker.score, test) > precision(Ranker(ranker.heads, ranker.fusion).score, test) + 0.1


def test_one_video_is_enough_to_train_on():
    assert precision(linear.train(videos(1, 0, noise=0.2), ridge=1).score, videos(5, 1, noise=0.2)) > 0.8


def test_context_is_the_same_in_blocks_as_whole(monkeypatch):
    random = np.random.default_rng(0)
    clips = Clips(300, np.arange(300.0), {"appearance": random.normal(size=(300, 8)).astype(np.float32)})
    score = random.normal(size=300)
    whole = context.views(clips, score)
    monkeypatch.setattr(context, "_BLOCK", 7)
    assert context.views(clips, score) == pytest.approx(whole, abs=1e-3)


def test_pairs_put_a_clearly_better_clip_first():
    rated = Rated(videos(1, 0)[0].clips, np.array([1, 1.2, 3, 4.9, 5]))
    pairs = {tuple(pair) for pair in rated.pairs(500, np.random.default_rng(0)).tolist()}
    assert pairs == {(2, 0), (2, 1), (3, 0), (3, 1), (3, 2), (4, 0), (4, 1), (4, 2)}


def test_the_margin_loss():
    assert deep.margin_loss(torch.tensor([[3.0, 1.0], [0.5, 0.0], [0.0, 1.0]])).item() == pytest.approx(
        2.5 / 3
    )


def test_the_papers_network_learns_repeatably_and_survives_a_file(tmp_path):
    schedule = Schedule(epochs=2, learning_rate=1e-3)
    training, test = videos(15, 0, noise=0.2), videos(5, 1, noise=0.2)
    ranker, losses = deep.train(training, ["motion", "sound"], schedule, seed=0)
    assert [len(bias) for _, bias in ranker.heads["sound"].layers] == [1000, 512, 256, 128, 64, 1]
    assert ranker.fusion["sound"] > ranker.fusion["motion"]
    assert deep.train(training, ["sound"], schedule, seed=0)[1]["sound"] == losses["sound"]
    ranker.save(tmp_path / "deep.safetensors")
    assert precision(Ranker.load(tmp_path / "deep.safetensors").score, test) > 0.8


def test_the_latent_ranking_svm_learns_the_highlights():
    scorer = baselines.latent_ranking_svm(videos(15, 0, noise=0.2), "sound", seed=0)
    assert precision(scorer, videos(5, 1, noise=0.2)) > 0.9


def test_the_importance_svm_prefers_what_is_typical_of_the_category():
    surfing, skiing = videos(8, 0, category="surfing"), videos(9, 1, category="skiing")
    for video in surfing:
        video.clips.streams["appearance"][:, 2] += 6
    probe = skiing.pop().clips
    probe.streams["appearance"][10] += [0, 0, 6, 0, 0, 0]
    assert baselines.importance_svm(surfing + skiing, "appearance", "surfing")(probe).argmax() == 10


def test_the_rule_scores_a_clip_by_the_length_of_its_subshot():
    appearance = np.eye(2).repeat([3, 9], axis=0)
    motion = np.array([0.0] * 10 + [1.0] * 2)[:, None]
    clips = Clips(12, np.arange(12) + 0.5, {"appearance": appearance, "motion": motion})
    assert baselines.rule(clips).tolist() == [3] * 3 + [7] * 7 + [2] * 2
