import hashlib
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

DOWNLOAD = """
import sys
from textlapse import progress
from textlapse.errors import DownloadError
from textlapse.storage import downloads
from textlapse.storage.downloads import download

downloads.REVISIONS["some/repo"], downloads._RETRY_DELAYS_S = "a" * 40, [0, 0, 0]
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
