import platform
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from textlapse.errors import InputError
from textlapse.extract import clip, devices
from textlapse.extract.clip import MODEL, load_clip, prompt_vectors
from textlapse.extract.clip.model import ARCHITECTURE
from textlapse.storage.downloads import download

# The grey ones are the hardest for 8-bit weights.
PHOTOS = ["chelsea.png", "rocket.jpg", "coffee.png", "astronaut.png", "coins.png", "brick.png", "page.png"]
TEXTS = ["a cat", "A rocket on its launch pad.", "Pour the café crème (30 ml).", "", "stir and " * 60]


@pytest.fixture(scope="module")
def images():
    photos = [Image.open(files("skimage") / "data" / name) for name in PHOTOS]
    return np.stack([photo.convert("RGB").resize((224, 224)) for photo in photos])


@pytest.fixture(scope="module")
def reference(images):
    """The vectors of the pictures and of the texts, from open_clip alone in fp32."""
    import open_clip
    import torch

    weights = str(download(MODEL.repo, MODEL.filename))
    assert open_clip.get_pretrained_cfg(ARCHITECTURE, "openai")["hf_hub"] == f"{MODEL.repo}/"
    model, _, prepare = open_clip.create_model_and_transforms(ARCHITECTURE, pretrained=weights)
    pixels = torch.stack([prepare(Image.fromarray(image)) for image in images])
    tokens = open_clip.get_tokenizer(ARCHITECTURE)(TEXTS)
    with torch.inference_mode():
        return model.eval().encode_image(pixels, True).numpy(), model.encode_text(tokens, True).numpy()


def assert_close(vectors, expected, cosine):
    assert (vectors.shape, vectors.dtype) == (expected.shape, np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert (vectors * expected).sum(axis=1).min() >= cosine


@pytest.mark.model
def test_the_cpu_runtime_agrees_with_open_clip(images, reference):
    assert_close(load_clip("cpu").embed_images(images), reference[0], 0.99)
    assert_close(load_clip("cpu").embed_texts(TEXTS), reference[1], 0.995)


@pytest.mark.model
def test_the_gpu_class_agrees_with_open_clip(images, reference, monkeypatch):
    import torch

    from textlapse.extract.clip import on_torch

    monkeypatch.setattr(on_torch, "_BATCH", 4)
    model = on_torch.TorchClip(download(MODEL.repo, MODEL.filename), "cpu", torch.float32)
    vectors = model.embed_images(images)
    assert_close(vectors, reference[0], 0.9999)
    assert_close(model.embed_texts(TEXTS), reference[1], 0.9999)
    assert model.embed_images(images[5:6]).tobytes() == vectors[5].tobytes()
    assert model.embed_texts([]).shape == model.embed_images(images[:0]).shape == (0, 512)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="limits an x86 CPU")
@pytest.mark.model
def test_an_older_cpu_agrees_too(images, reference, python, tmp_path):
    load_clip("cpu").embed_texts([])
    shutil.copytree(MODEL.folder, tmp_path / MODEL.name, ignore=shutil.ignore_patterns("*.blob"))
    np.save(tmp_path / "images.npy", images)
    code = """
import sys, numpy as np
from textlapse.extract.clip import load_clip
model, images = load_clip("cpu"), np.load(sys.argv[1] + "/images.npy")
np.savez(sys.argv[1] + "/vectors", model.embed_images(images), model.embed_texts(sys.argv[2:]),
         model.embed_images(images[3:4]))
"""
    python(
        code, tmp_path, *TEXTS, TEXTLAPSE_MODELS=tmp_path, ONEDNN_MAX_CPU_ISA="AVX2", OV_CPU_MAX_ISA="AVX2"
    )
    pictures, texts, alone = np.load(tmp_path / "vectors.npz").values()
    shutil.rmtree(tmp_path / MODEL.name)
    assert_close(pictures, reference[0], 0.99)
    assert_close(texts, reference[1], 0.995)
    assert alone.tobytes() == pictures[3].tobytes()


@pytest.mark.model
def test_a_vector_does_not_depend_on_its_batch_or_thread(images):
    model = load_clip("cpu")
    pictures, texts = model.embed_images(images), model.embed_texts(TEXTS)
    assert model.embed_images(images[::-1]).tobytes() == pictures[::-1].tobytes()
    with ThreadPoolExecutor(4) as pool:
        assert (
            np.concatenate(list(pool.map(model.embed_images, images[:, None]))).tobytes()
            == pictures.tobytes()
        )
        assert np.concatenate(list(pool.map(model.embed_texts, zip(TEXTS)))).tobytes() == texts.tobytes()


@pytest.mark.model
def test_nothing_in_gives_nothing_out(images):
    assert (
        load_clip("cpu").embed_texts([]).shape == load_clip("cpu").embed_images(images[:0]).shape == (0, 512)
    )


@pytest.mark.model
def test_a_warm_run_is_light_quiet_and_the_same_on_one_thread(python):
    expected = load_clip("cpu").embed_texts(["Brown the mince."])
    code = """
import sys
def watch(event, details):
    assert not event.startswith(("socket.", "subprocess.")), event
    assert event != "open" or "/image" not in str(details[0]), details
sys.addaudithook(watch)
from textlapse.extract.clip import load_clip
print(load_clip("auto").embed_texts(["Brown the mince."]).tobytes().hex())
assert not {"torch", "open_clip", "nncf", "huggingface_hub", "ftfy"} & set(sys.modules)
"""
    done = python(code, OMP_NUM_THREADS=1)
    assert (done.stdout.strip(), done.stderr) == (expected.tobytes().hex(), "")


def test_there_is_one_clip_for_each_device():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(map(id, pool.map(load_clip, ["cpu"] * 8)))) == 1
    assert load_clip() is load_clip(device="auto")


@pytest.mark.skipif(devices.has_gpu(), reason="needs a machine without a GPU")
@pytest.mark.parametrize(("device", "way_out"), [("cuda", "--device cpu"), ("tpu", "auto, cpu or cuda")])
def test_a_missing_device_is_refused(device, way_out):
    with pytest.raises(InputError, match=way_out):
        load_clip(device)


@pytest.mark.model
def test_prompt_vectors_are_kept_by_their_prompts(tmp_path, monkeypatch):
    expected = load_clip().embed_texts(["a room", "a road"])
    monkeypatch.setenv("TEXTLAPSE_MODELS", str(tmp_path))
    assert np.array_equal(prompt_vectors(("a room", "a road")), expected)
    assert np.array_equal(prompt_vectors(("a road", "a room")), expected[::-1])
    monkeypatch.setattr(clip, "load_clip", None)
    assert np.array_equal(prompt_vectors(("a room", "a road")), expected)
