"""The fit, for a made-up pair of models on another scale and of another width than the shipped ones."""

from functools import cache
from zlib import crc32

import numpy as np
import pytest

from features.train.scorer.fit import fit
from features.train.scorer.recipe import Recipe
from features.train.scorer.records import Clip, Encoders, Example, Material, Step
from features.train.scorer.vectors import Kept
from flows.runtime.launch import read_params
from textlapse.core.transcript import Cue
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.regions.nouns import NOUNS
from textlapse.score.locate import Model, locate
from textlapse.score.locate.heard import words


@cache
def direction(word):
    return np.random.default_rng(crc32(word.removesuffix("s").encode())).normal(size=64)


def encode(texts):
    vectors = np.array([sum(map(direction, words(text)), direction("")) for text in texts], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def filmed(nouns, each_s):
    frames = encode([f"{noun} {n} {n}x" for n, noun in enumerate(np.repeat(nouns, each_s))])
    return Embeddings(float(len(frames)), np.arange(len(frames), dtype=float), frames)


def recording(seed, narrated):
    nouns = np.random.default_rng(seed).choice(NOUNS, 8, replace=False)
    steps = tuple(Step(f"now take the {nouns[n]}", ((10 * n, 10 * n + 10),)) for n in (1, 3, 6))
    lines = tuple(Cue(10 * n, 10 * n + 8, f"here is a {noun}.") for n, noun in enumerate(nouns))
    return Example(filmed(["wall"] * 8, 10), steps, lines) if narrated else Example(filmed(nouns, 10), steps)


@pytest.mark.model
def test_a_fit_for_other_models_places_new_steps_and_repeats_exactly(tmp_path):
    encoders = Encoders(encode, encode, encode(NOUNS[-40:]), encode(["card"]))
    sets = {str(kind): [recording(seed, kind) for seed in range(8)] for kind in (False, True)}
    clips = [Clip(filmed([noun], 6), (f"look at this {noun}",)) for noun in NOUNS[:40]]
    material = Material(sets, clips, encode(["card one", "card two"]))
    given = read_params()["scorer"]
    recipe = Recipe(
        **given | {"size": 4} | {name: given[name] | {"epochs": 6} for name in ("moment", "extent")}
    )
    for name in "ab":
        fit(material, encoders, recipe, 0).save(tmp_path / name, {})
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()

    for narrated in (False, True):
        answers = locate(*encoders.inputs(recording(99, narrated)), Model.load(tmp_path / "a")).answers
        assert [np.mean(answer.candidates[0]) // 10 for answer in answers] == [1, 3, 6]


def test_a_rerun_embeds_only_new_sentences_and_forgets_unused_ones(tmp_path):
    embedded = []

    def run(file, *texts):
        kept = Kept(tmp_path / file, lambda text: embedded.append(text) or encode([text])[0])
        assert np.array_equal([*map(kept, texts)], encode(texts))
        kept.save()
        return (tmp_path / file).read_bytes()

    run("old", "cat", "dog", "cat")
    again = run("old", "dog", "hen")
    assert embedded == ["cat", "dog", "hen"]
    assert again == run("new", "hen", "dog")
