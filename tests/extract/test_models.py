from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from textlapse.errors import InputError, TextlapseError
from textlapse.extract import clip, models
from textlapse.extract.models import Conversion
from textlapse.extract.runtime import Network
from textlapse.extract.speech import sentence_encoder, whisper
from textlapse.networks import picture_backbones, text_backbones
from textlapse.storage import downloads

CONVERTER = """
import sys
from pathlib import Path
from textlapse.extract.models import store
import openvino as ov
from openvino import opset13 as ops

weights, folder = map(Path, sys.argv[1:])
print("chatter"), print("chatter", file=sys.stderr)
with weights.with_name("runs").open("a") as runs:
    runs.write("x")
given = ops.parameter([1], ov.Type.f32)
scaled = ops.multiply(given, ops.constant([float(weights.read_text())], ov.Type.f32))
ov.save_model(ov.Model(scaled, [given]), weights.with_name("scale.xml"))
for name in ("scale.xml", "scale.bin"):
    store(folder / name, weights.with_name(name).read_bytes())
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A model that triples a number, and converts in a moment."""
    (tmp_path / "scale_converter.py").write_text(CONVERTER)
    (tmp_path / "weights").write_text("3")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("TEXTLAPSE_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(models, "download", lambda repo, filename: tmp_path / filename)
    return Conversion("scale-1", "some/repo", "weights", "scale_converter")


def triple(model):
    return Network(model, "scale", parallel=True).run([np.float32([2]), np.float32([5])])


def test_racing_runs_convert_once_and_silently(model, tmp_path, capfd):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(triple, [model] * 3)) == [[6, 15]] * 3
    assert triple(model) == [6, 15]
    assert (tmp_path / "runs").read_text() == "x"
    assert capfd.readouterr() == ("", "")
    assert not list(model.folder.glob("*.part"))


@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:-1] + bytes([b[-1] ^ 1])])
def test_damaged_files_are_rebuilt(model, tmp_path, damage):
    triple(model)
    (blob,) = model.folder.glob("*.blob")
    blob.write_bytes(damage(blob.read_bytes()))
    assert (triple(model), (tmp_path / "runs").read_text()) == ([6, 15], "x")
    for path in (blob, model.folder / "scale.bin"):
        path.write_bytes(damage(path.read_bytes()))
    assert (triple(model), (tmp_path / "runs").read_text()) == ([6, 15], "xx")


def test_a_failed_conversion_is_one_line(model, tmp_path):
    (tmp_path / "weights").write_text("rubbish")
    with pytest.raises(TextlapseError, match=r"^Cannot convert .*rubbish.* afresh\.$"):
        triple(model)


def test_an_unwritable_folder_is_one_line(model, tmp_path):
    (tmp_path / "models").write_text("a file is in the way")
    with pytest.raises(InputError, match=r"^Cannot keep .*TEXTLAPSE_MODELS.*$"):
        triple(model)


def test_every_model_is_pinned():
    converted = {module.MODEL.repo for module in (clip, sentence_encoder, whisper)}
    assert downloads.REVISIONS.keys() == {
        *converted,
        *picture_backbones._REPOS.values(),
        text_backbones._BERT,
    }


TELEMETRY = """
import sys
def refuse(event, details):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request"):
        print("network")
        raise OSError
sys.addaudithook(refuse)
from openvino_telemetry.utils.sender import TelemetrySender
TelemetrySender.send = lambda *_: print("telemetry")
"""
COMPRESS = """
import nncf, numpy as np, openvino as ov
from openvino import opset13 as ops
given = ops.parameter([1, 8], ov.Type.f32)
nncf.compress_weights(ov.Model(ops.matmul(given, np.eye(8, dtype="f"), False, True), [given]))
"""


@pytest.mark.model
def test_openvino_and_nncf_send_no_telemetry(python, tmp_path):
    consenting = dict.fromkeys(["OPENVINO_TELEMETRY_OPTOUT", "CI", "NNCF_CI", "TF_BUILD", "JENKINS_URL"])
    consenting["HOME"] = tmp_path
    done = python(f"{TELEMETRY}import textlapse.extract{COMPRESS}", **consenting)
    assert not {"telemetry", "network"} & set(done.stdout.split())
    # Without textlapse, the same trap catches a message.
    assert "telemetry" in python(f"{TELEMETRY}import openvino", **consenting).stdout.split()
