"""The CUDA path, on a real card. Without one these are skipped."""

import os
import threading
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from tests.flows.processes import CHECKOUT, run
from textlapse.demo import write_sample
from textlapse.errors import TextlapseError
from textlapse.extract import devices
from textlapse.extract.clip import load_clip
from textlapse.networks import picture_backbones, text_backbones

pytestmark = pytest.mark.skipif(not devices.has_gpu(), reason="needs an NVIDIA GPU")
TEXTS = ["a cat", "Pour the café crème (30 ml).", "stir and " * 60]


@pytest.fixture(scope="module")
def images():
    photos = [
        Image.open(files("skimage") / "data" / name) for name in ("chelsea.png", "coins.png", "page.png")
    ]
    return np.stack([photo.convert("RGB").resize((224, 224)) for photo in photos])


@pytest.fixture
def run_out(monkeypatch):
    """Once this is called, the card has no more memory for this process."""
    import torch

    def use_up():
        torch.cuda.empty_cache()
        torch.cuda.set_per_process_memory_fraction(0.0)

    monkeypatch.setattr(devices, "_gpu_failed", threading.Event())
    yield use_up
    torch.cuda.set_per_process_memory_fraction(1.0)


def agree(one, other):
    return ((one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)).min() > 0.99


def test_clip_agrees_with_the_cpu_whatever_the_batch(images):
    vectors = load_clip("cuda").embed_images(images)
    assert agree(vectors, load_clip("cpu").embed_images(images))
    assert agree(load_clip("cuda").embed_texts(TEXTS), load_clip("cpu").embed_texts(TEXTS))
    assert load_clip("cuda").embed_images(images[2:]).tobytes() == vectors[2].tobytes()


@pytest.mark.parametrize("name", picture_backbones.EXTRACTORS)
def test_a_backbone_agrees_with_the_cpu(name, images, tmp_path):
    (video := tmp_path / "video").touch()
    assert agree(
        *(
            picture_backbones.describe(video, name, enumerate(images), d, tmp_path / d)
            for d in ("cpu", "cuda")
        )
    )


def test_bert_agrees_with_the_cpu():
    assert agree(*(text_backbones.embed("bert", TEXTS, device) for device in ("cpu", "cuda")))


def test_the_cpu_takes_over_when_memory_runs_out(images, run_out, caplog):
    clip = load_clip(devices.GPU_FIRST)
    assert np.array_equal(clip.embed_images(images), load_clip("cuda").embed_images(images))
    run_out()
    assert np.array_equal(clip.embed_images(images), load_clip("cpu").embed_images(images))
    assert caplog.messages == ["The GPU failed (CUDA out of memory), so the CPU takes over."]
    with pytest.raises(TextlapseError, match="out of memory"):
        load_clip("cuda").embed_images(images)


def test_training_goes_on_from_its_checkpoint_when_memory_runs_out(run_out, tmp_path, monkeypatch, caplog):
    from tests.networks.test_vdan_network import Session, VdanDesign, pairs, train

    places, loss = [], pairs.loss

    def watched(vdan, batch):
        places.append(next(vdan.parameters()).device.type)
        if len(places) == 7:
            run_out()
        return loss(vdan, batch)

    monkeypatch.setattr(pairs, "loss", watched)
    _, curve = train(VdanDesign(variant="t"), 4, Session(0, devices.GPU_FIRST, tmp_path / "checkpoint"))
    # An epoch is three batches.
    assert (places, len(curve)) == (["cuda"] * 7 + ["cpu"] * 6, 4)
    assert "out of memory" in caplog.text


@pytest.mark.parametrize("joint", [True, False])
@pytest.mark.parametrize("variant", "smt")
def test_vdan_learns(variant, joint):
    from tests.networks.test_vdan_network import SMALL, Session, VdanDesign, train

    _, curve = train(VdanDesign(variant=variant, joint=joint, **SMALL), 20, Session(device="cuda"))
    assert min(held_out for _, held_out in curve) < 0.9 * curve[0][1]


def test_the_agent_ffnet_and_the_model_of_takes_learn(monkeypatch):
    from features.train.loop import Session
    from tests.features.train import test_reinforce, test_takes

    for module in (test_reinforce, test_takes):
        monkeypatch.setattr(module, "Session", lambda: Session(device="cuda"))
    test_reinforce.test_one_agent_learns_to_meet_every_target_and_to_slow_where_it_matters()
    test_reinforce.test_ffnet_learns_short_jumps_in_what_was_labelled()
    test_takes.test_activity_finds_a_step_where_the_text_matches_nothing()


def test_a_batch_runs_on_workers_that_share_the_card(tmp_path, monkeypatch):
    import pandas as pd

    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / ".prefect"))
    count = min(os.cpu_count(), 16)
    for number in range(count):
        write_sample(
            tmp_path / f"{number}.mp4",
            photos=["cat", "rocket"],
            seconds_each=4 + number,
            size=(160, 90),
            fps=5,
        )
    options = ["--text", "a cat", "--speed", 2, "--device", "cuda"]
    run(CHECKOUT, "flows", "batch", tmp_path, "-o", tmp_path / "out", *options)
    assert pd.read_csv(tmp_path / "out/batch-summary.csv").status.tolist() == ["made"] * count
