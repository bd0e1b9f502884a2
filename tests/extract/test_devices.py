"""The choice of device and the fall-back, with a card that is only pretended."""

import threading

import numpy as np
import pytest

from textlapse.demo import write_sample
from textlapse.errors import TextlapseError
from textlapse.extract import clip, devices, embeddings
from textlapse.extract.embeddings import embed_video
from textlapse.video import probe

OLD = "CUDA error: no kernel image is available for execution on the device\nCompile with DSA."
FULL = "CUDA out of memory. Tried to allocate 2.00 MiB."


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "sample.mp4"
    write_sample(path, photos=["cat", "rocket"], seconds_each=4, size=(160, 90), fps=5)
    return probe(path)


@pytest.fixture
def card(monkeypatch):
    """It gives the CPU's vectors for `lasts` batches, and then fails. Every video is long enough for it."""

    class Card:
        lasts, fault, batches = 0, OLD, 0

        def embed_images(self, images):
            self.batches += 1
            if self.batches > self.lasts:
                raise RuntimeError(self.fault)
            return clip.load_clip("cpu").embed_images(images)

    card = Card()
    monkeypatch.setattr(devices, "has_gpu", lambda: True)
    monkeypatch.setattr(devices, "_gpu_failed", threading.Event())
    monkeypatch.setattr(clip, "_on_gpu", lambda: card)
    monkeypatch.setattr(clip, "_GPU_START_S", 0)
    monkeypatch.setattr(embeddings, "_BATCH", 2)
    return card


@pytest.mark.parametrize(("lasts", "fault"), [(0, OLD), (2, FULL)])
@pytest.mark.model
def test_the_cpu_takes_over_from_a_card_that_fails_and_says_so_once(
    video, card, tmp_path, caplog, lasts, fault
):
    card.lasts, card.fault = lasts, fault
    np.testing.assert_equal(vars(embed_video(video)), vars(embed_video(video, "cpu", root=tmp_path)))
    [notice] = caplog.messages
    assert (fault[:18] in notice, "\n" in notice, card.batches) == (True, False, lasts + 1)


def test_a_card_that_was_asked_for_fails_in_one_line(video, card, monkeypatch):
    monkeypatch.setattr(clip, "_load", clip._load.__wrapped__)
    with pytest.raises(TextlapseError, match=r"^The GPU failed \(CUDA error: no kernel.*--device cpu\.$"):
        embed_video(video, "cuda")


@pytest.mark.model
def test_a_driver_without_a_usable_gpu_leaves_the_work_to_the_cpu(video, card, monkeypatch, caplog):
    monkeypatch.setattr(devices, "has_gpu", lambda: False)
    assert len(embed_video(video).vectors)
    assert (card.batches, caplog.messages) == (0, [])


@pytest.mark.model
def test_a_short_video_does_not_wait_for_torch(video, python):
    code = """
import pathlib, sys
from textlapse.extract import clip, devices, embeddings
from textlapse.video import probe
devices._has_driver = lambda: True
embeddings.embed_recording([probe(pathlib.Path(sys.argv[1]))])
print("torch" in sys.modules, clip.device_for("auto", 600), clip.device_for("auto", 3600))
"""
    done = python(code, video.path, OMP_NUM_THREADS=2, CUDA_VISIBLE_DEVICES=None)
    assert done.stdout.split() == ["False", "cpu", devices.GPU_FIRST]


def test_a_worker_whose_card_is_hidden_does_not_wait_for_torch(python):
    code = """
import sys
from textlapse.extract import devices
devices._has_driver = lambda: True
print(devices.run_on(devices.GPU_FIRST, str), "torch" in sys.modules)
"""
    assert python(code, CUDA_VISIBLE_DEVICES="").stdout == "cpu False\n"
