import hashlib
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from textlapse.errors import InputError, TextlapseError
from textlapse.extract import clip, models
from textlapse.extract.models import Conversion
from textlapse.extract.runtime import Network
from textlapse.extract.speech import sentence_encoder, whisper
from textlapse.networks import picture_backbones, text_backbones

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


DOWNLOAD = """
import sys
from textlapse import progress
from textlapse.errors import DownloadError
from textlapse.extract import models
from textlapse.extract.models import download

models.REVISIONS["some/repo"], models._RETRY_DELAYS_S = "a" * 40, [0, 0, 0]
sys.stderr.isatty = lambda: sys.argv[1] == "terminal"
try:
    with progress.showing():
        print(download("some/repo", "weights").stat().st_size)
except DownloadError as error:
    print(error)
"""


@pytest.fixture
def faults():
    """By method, the statuses that the server answers with before it behaves."""
    return {"HEAD": [], "GET": []}


@pytest.fixture
def hub(tmp_path, faults):
    """A stand-in for huggingface.co on this machine, and the environment that leads to it."""
    content, requests = bytes(100_000), []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.path, self.headers["User-Agent"]))
            status = faults[self.command].pop(0) if faults[self.command] else 200
            self.send_response(401 if "Authorization" in self.headers else status)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        variables = dict.fromkeys(name for name in os.environ if name.startswith("HF_"))
        variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": tmp_path}
        yield variables | {"no_proxy": "127.0.0.1"}, requests
        server.shutdown()


@pytest.mark.parametrize("where", ["terminal", "pipe"])
def test_a_download_asks_only_for_the_file_and_only_once(hub, python, where):
    variables, requests = hub
    done = python(DOWNLOAD, where, **variables)
    assert done.stdout == "100000\n"
    assert "Download" in done.stderr if where == "terminal" else not done.stderr
    assert {path for path, _ in requests} == {f"/some/repo/resolve/{'a' * 40}/weights"}
    assert not any("torch" in agent or "agent" in agent for _, agent in requests)
    requests.clear()
    assert (python(DOWNLOAD, where, **variables).stdout, requests) == ("100000\n", [])


def test_every_model_is_pinned():
    converted = {module.MODEL.repo for module in (clip, sentence_encoder, whisper)}
    assert models.REVISIONS.keys() == {*converted, *picture_backbones._REPOS.values(), text_backbones._BERT}


def test_a_stale_token_does_not_matter(hub, python, tmp_path):
    (tmp_path / "token").write_text("hf_expired")
    assert python(DOWNLOAD, "pipe", **hub[0] | {"HF_TOKEN": "hf_expired"}).stdout == "100000\n"


def test_a_busy_server_is_asked_again(hub, faults, python):
    faults.update(HEAD=[429, 503], GET=[502])
    done = python(DOWNLOAD, "pipe", **hub[0])
    assert (done.stdout, done.stderr, faults) == ("100000\n", "", {"HEAD": [], "GET": []})


@pytest.mark.parametrize(("status", "asked", "advice"), [(429, 4, "busy"), (404, 1, "network")])
def test_asking_comes_to_an_end(hub, faults, python, status, asked, advice):
    faults["HEAD"] = [status] * 9
    (line,) = python(DOWNLOAD, "pipe", **hub[0]).stdout.splitlines()
    assert (len(hub[1]), advice in line) == (asked, True)


@pytest.mark.parametrize("commit", ["a" * 40, "b" * 40])
def test_a_model_that_came_from_the_main_branch_serves_offline(hub, python, tmp_path, commit):
    kept = tmp_path / "hub/models--some--repo"
    for name, content in {"refs/main": commit, f"snapshots/{commit}/weights": "old"}.items():
        (kept / name).parent.mkdir(parents=True)
        (kept / name).write_text(content)
    assert python(DOWNLOAD, "pipe", **hub[0] | {"HF_HUB_OFFLINE": 1}).stdout == "3\n"


def test_no_network_is_one_line(hub, python):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = python(
            DOWNLOAD, "pipe", **hub[0] | {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        )
    (line,) = done.stdout.splitlines()
    assert line.startswith("Cannot download the model some/repo")
    assert not done.stderr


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


def test_openvino_and_nncf_send_no_telemetry(python, tmp_path):
    consenting = dict.fromkeys(["OPENVINO_TELEMETRY_OPTOUT", "CI", "NNCF_CI", "TF_BUILD", "JENKINS_URL"])
    consenting["HOME"] = tmp_path
    done = python(f"{TELEMETRY}import textlapse.extract{COMPRESS}", **consenting)
    assert not {"telemetry", "network"} & set(done.stdout.split())
    # Without textlapse, the same trap catches a message.
    assert "telemetry" in python(f"{TELEMETRY}import openvino", **consenting).stdout.split()
