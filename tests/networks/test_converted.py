"""Weights on OpenVINO against the same weights in torch."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from textlapse.extract.clip import WIDTH
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.agent import Agent
from textlapse.networks.converted import converted
from textlapse.networks.designs import AgentDesign, VdanDesign
from textlapse.networks.evidence import Evidence
from textlapse.networks.inputs import Pictures, Sentence, read
from textlapse.networks.model import Model
from textlapse.networks.takes import TakeModel
from textlapse.networks.vdan import Vdan

pytestmark = pytest.mark.model

DESIGNS = {
    "t": VdanDesign(variant="t", cues=("match", "activity", "position")),
    "m": VdanDesign(variant="m", cues=("match",)),
    "paper's s": VdanDesign(variant="s", joint=False, guided=False, sentence_hidden=20, cues=("position",)),
}


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTLAPSE_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


def model_of(design, seed=0):
    """With no weight left at zero, where it would hide a path."""
    torch.manual_seed(seed)
    model = Model(Vdan(design, 20, 12), TakeModel(design.cues, WIDTH), Agent(AgentDesign()))
    for part in vars(model).values():
        for parameter in part.eval().parameters():
            torch.nn.init.normal_(parameter, std=0.2)
    return model


def answers(networks, samples, words):
    random = np.random.default_rng(0)

    def rows(*shape):
        return random.normal(scale=shape[-1] ** -0.5, size=shape).astype(np.float32)

    clip = Embeddings(samples, np.arange(float(samples)), rows(samples, WIDTH))
    sentences = [Sentence(rows(WIDTH), rows(count, 12)) for count in words]
    reading = read(networks, Pictures(clip, rows(samples, 20)), sentences)
    shown = Evidence.of(clip, sentences, reading).probability(networks.takes)
    [logits] = networks.policy(rows(samples, Agent(AgentDesign()).width))
    return np.concatenate([np.ravel(part) for part in (*vars(reading).values(), shown, logits)])


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_every_variant_answers_as_torch_does_at_any_size(design):
    model = model_of(design)
    networks = converted(model.weights())
    for samples, words in [(1, [1]), (1, [2, 5]), (7, [3]), (40, [5, 1, 20, 5, 2])]:
        expected = answers(model.networks(), samples, words)
        assert answers(networks, samples, words) == pytest.approx(expected, abs=1e-4)


def test_other_weights_are_converted_afresh_and_so_is_a_damaged_file(models):
    one, other = (replace(model_of(DESIGNS["t"], seed), takes=None) for seed in (0, 1))
    state = np.ones((1, one.agent.width), np.float32)
    converted(one.weights())
    [entry] = models.rglob("*.safetensors")
    entry.write_bytes(entry.read_bytes()[::-1])
    for model in (other, one):
        [expected] = model.networks().policy(state)
        assert converted(model.weights()).policy(state)[0] == pytest.approx(expected, abs=1e-4)
