"""The scorers as a user meets them, with the real model and the weights that ship."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

import textlapse
from textlapse.demo import PHOTOS, write_sample
from textlapse.errors import InputError
from textlapse.extract.embeddings import Embeddings, embed_video
from textlapse.networks.converted import converted
from textlapse.networks.designs import FORMAT_VERSION, VdanDesign
from textlapse.networks.inputs import Pictures
from textlapse.networks.model import Model
from textlapse.networks.vdan import Vdan
from textlapse.score import clip, vdan
from textlapse.score.vdan.stretches import stretches
from textlapse.storage import weights
from textlapse.video import probe

pytestmark = pytest.mark.model

SCENES = ("bricks", "cat", "grass", "coffee", "coins", "rocket")
STEPS = [PHOTOS[name].sentence for name in SCENES[1::2]]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("vdan") / "tour.mp4"
    write_sample(path, photos=SCENES, seconds_each=8, size=(320, 180), fps=2)
    return path


@pytest.fixture(scope="module")
def shipped():
    return converted(weights.load(weights.shipped("vdan-t"), "vdan-t", FORMAT_VERSION))


def test_the_agent_slows_at_each_step_and_the_plan_says_where_they_are(video):
    plan = textlapse.plan(video, text="\n".join(STEPS), speed=6, style="agent")
    scenes = [(8, 16), (24, 32), (40, 48)]
    assert plan.length_s == pytest.approx(8)
    assert np.array([step.spans for step in plan.steps])[:, 0] == pytest.approx(np.array(scenes), abs=2)
    assert np.diff(plan.output_time(scenes)).sum() > 0.6 * plan.length_s


def test_once_the_weights_are_converted_the_agent_needs_no_torch(video, shipped):
    run = f"textlapse.plan({str(video)!r}, text='a cat', speed=6, style='agent', device='cpu')"
    code = f"import sys, textlapse; {run}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("scenes", [[0, 1], [1, 0], [0, 2, 4] * 10 + [1], [0] * 20 + [1] + [0] * 20])
def test_what_was_learned_of_position_moves_no_step_in_an_ordinary_video(video, shipped, scenes):
    whole = embed_video(probe(video))
    parts = [whole.vectors[whole.time_s // 8 == scene] for scene in scenes]
    frames = Embeddings.join([Embeddings(8, np.linspace(0, 8, len(p), endpoint=False), p) for p in parts])
    in_clip = clip.embed_steps(STEPS[:1])
    sentences = vdan.sentences_of(shipped.design, STEPS[:1], in_clip, None)
    pictures = Pictures.of(frames, frames.vectors, shipped.design.window_s)
    relevance = vdan.match(shipped, pictures, STEPS[:1], in_clip, sentences, clip.load_model())
    assert [visit.best_s // 8 for visit in relevance.visits] == [scenes.index(1)]


def test_another_variant_comes_from_a_file_and_the_agent_must_be_in_it(video, tmp_path):
    torch.manual_seed(0)  # The same weights each time leave one converted file with the models.
    weights.save(path := tmp_path / "m", Model(Vdan(VdanDesign(variant="m", window_s=2), 512, 512)).weights())
    options = {"text": STEPS[0], "speed": 4, "scorer": "vdan-m", "weights": path}
    assert np.ravel(textlapse.plan(video, **options).steps[0].spans) == pytest.approx([8, 16], abs=3)
    for other, message in [
        ({"style": "agent"}, "holds no agent.*dvc repro agent"),
        ({"scorer": "vdan-s"}, "for vdan-m, not vdan-s"),
        ({"weights": None}, "dvc repro agent.*out/agent/vdan-m.safetensors"),
        ({"weights": video}, "is damaged, or is not"),
    ]:
        with pytest.raises(InputError, match=message):
            textlapse.plan(video, **options | other)


@pytest.mark.parametrize("samples", [1, 2])
@pytest.mark.parametrize("joint", [True, False])
def test_a_recording_of_a_sample_or_two_is_scored(video, shipped, samples, joint):
    frames = Embeddings(samples, np.arange(float(samples)), embed_video(probe(video)).vectors[[10] * samples])
    networks = replace(shipped, design=replace(shipped.design, joint=joint))
    in_clip = clip.embed_steps(STEPS)
    sentences = vdan.sentences_of(networks.design, STEPS, in_clip, None)
    relevance = vdan.match(
        networks, Pictures(frames, frames.vectors), STEPS, in_clip, sentences, clip.load_model()
    )
    assert ((relevance.score >= 0) & (relevance.score <= 1)).all()
    assert all(0 <= visit.start_s < visit.end_s <= samples for visit in relevance.visits)


def test_steps_share_a_stretch_in_turn_and_a_weak_one_keeps_its_own_place():
    strength = np.full((4, 12), 0.02)
    strength[0, 2:6], strength[1, 2:6], strength[2, 9] = [0.7, 0.7, 0.8, 0.9], [0.9, 0.8, 0.7, 0.7], 0.3
    relevance = stretches(Embeddings(12, np.arange(12.0), None), "abcd", strength, [0, 1, 2])
    assert [(v.step, v.start_s, v.end_s) for v in relevance.visits] == [
        (1, 1.5, 3.5),
        (0, 3.5, 5.5),
        (2, 8.5, 9.5),
    ]
