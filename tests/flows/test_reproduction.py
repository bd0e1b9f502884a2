"""Whole runs of the sample pipeline, each in a clone of its own. One `dvc repro` serves them all."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import pandas as pd
import psutil
import pytest
import yaml
from distributed import Client
from playwright.sync_api import expect, sync_playwright

from tests.flows.processes import CHECKOUT, eventually, kill_at_work, listening, redone, run, started
from textlapse import demo

pytestmark = pytest.mark.slow

STAGES = list(yaml.safe_load((CHECKOUT / "dvc.yaml").read_text())["stages"])
FLOWS = [stage for stage in STAGES if stage != "code"]


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True).stdout


def with_environment(folder):
    (folder / ".venv").symlink_to(sys.prefix)
    (folder / ".git/info/exclude").write_text("/.venv\n")
    git(folder, "config", "user.name", "test")
    git(folder, "config", "user.email", "test@example.com")
    return folder


def set_parameter(folder, key, value):
    params = group = yaml.safe_load((folder / "params.yaml").read_text())
    *groups, name = key.split(".")
    for part in groups:
        group = group[part]
    group[name] = value
    (folder / "params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))


def ran(printed):
    return re.findall(r"Running stage '(\w+)'", printed)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """The working tree as a new repository, reproduced while the UI is up, committed and pushed."""
    folder = tmp_path_factory.mktemp("first")
    for name in git(CHECKOUT, "ls-files", "-zco", "--exclude-standard").decode().split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    git(folder, "init")
    with_environment(folder)
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc")))
        with pytest.MonkeyPatch.context() as own_home:
            own_home.delenv("PREFECT_HOME")
            ui = stack.enter_context(started(folder, "flows", "ui", "--port", 0, stdout=subprocess.PIPE))
            url = re.search(r"http://[\d.:]+", ui.stdout.readline())[0]
            printed = run(folder, "dvc", "repro")
        run(folder, "dvc", "remote", "add", "-d", "shelf", tmp_path_factory.mktemp("shelf"))
        run(folder, "dvc", "push")
        git(folder, "add", "-A")
        git(folder, "commit", "-m", "Reproduce")
        yield SimpleNamespace(folder=folder, printed=printed, ui=ui, url=url)


@pytest.fixture
def clone(first, tmp_path):
    """A new clone with an empty feature cache, after `dvc pull`."""
    git(tmp_path, "clone", first.folder, "clone")
    run(with_environment(tmp_path / "clone"), "dvc", "pull")
    return tmp_path / "clone"


def test_the_sample_runs_every_stage_once(first):
    assert sorted(ran(first.printed)) == sorted(STAGES)
    assert "This is a sample" in (first.folder / "out/report/report.md").read_text()
    mixed = json.loads((first.folder / "out/metrics/evaluate.json").read_text())["following"]["mixed"]
    assert mixed["uniform"]["gap_closed"] == 0
    assert 50 < mixed["clip+fastforward"]["gap_closed"] <= mixed["ceiling"]["gap_closed"] == 100
    assert json.loads((first.folder / "out/metrics/scorer.json").read_text())["fitted"]
    assert "## Placing steps" in (first.folder / "out/report/report.md").read_text()
    assert ran(run(first.folder, "dvc", "repro")) == []


def test_after_a_pull_a_downstream_change_reruns_two_stages_and_decodes_nothing(clone, feature_cache):
    set_parameter(clone, "dask.workers", 2)
    assert ran(run(clone, "dvc", "repro")) == []
    printed = run(clone, "dvc", "exp", "run", "-S", "evaluate.suites.following.max_speed=50")
    assert ran(printed) == ["evaluate", "report"]
    assert "0 examples rendered" in printed
    assert not list(feature_cache.glob("embeddings/*"))
    assert "following.mixed.ceiling.on_topic" in run(clone, "dvc", "metrics", "diff", "--json")
    run(clone, "dvc", "plots", "show")
    assert "clip+fastforward" in (clone / "dvc_plots/index.html").read_text()


def test_adding_one_video_analyses_one_video(clone, tmp_path):
    data = shutil.copytree(clone / "out/corpus/sample", tmp_path / "data")
    demo.write_sample(data / "sample_videos/new.mp4", photos=["cat"], seconds_each=3, size=(160, 90))
    (data / "sample_videos/broken.mp4").write_text("not a video")
    set_parameter(clone, "corpus.data", str(data))
    printed = run(clone, "dvc", "repro", "features")
    assert re.search(r"frames: 1 decoded, \d+ kept, 1 skipped", printed)
    assert "embeddings: 1 made" in printed
    assert pd.read_parquet(clone / "out/frames/skipped.parquet").video.tolist() == [
        "sample_videos/broken.mp4"
    ]


def test_a_changed_subtitle_refits_the_scorer_and_decodes_nothing(clone, tmp_path):
    before = contents(clone / "out/scorer")
    run(clone, "flows", "scorer")
    assert contents(clone / "out/scorer") == before
    data = shutil.copytree(clone / "out/corpus/sample", tmp_path / "data")
    set_parameter(clone, "corpus.data", str(data))
    run(clone, "dvc", "repro", "features")
    subtitles = data / "sample_videos/tour-2.srt"
    subtitles.write_text(subtitles.read_text().replace("And now we come to", "Look at"))
    assert ran(run(clone, "dvc", "repro", "scorer")) == ["corpus", "scorer"]
    model = Path("locate.safetensors")
    assert contents(clone / "out/scorer")[model] != before[model]


def test_editing_a_help_string_reruns_no_flow(clone):
    keywords = clone / "textlapse/keywords.py"
    keywords.write_text(
        keywords.read_text().replace("replace an output that exists", "write over the output")
    )
    assert ran(run(clone, "dvc", "repro")) == ["code"]


def test_editing_an_extractor_remakes_its_features_and_no_others(clone):
    before = contents(clone / "out/features")
    faces = clone / "features/extractors/faces.py"
    faces.write_text(faces.read_text().replace("return prominence(", "return 1 + prominence("))
    assert ran(run(clone, "dvc", "repro", "features")) == ["code", "features"]
    after = contents(clone / "out/features")
    assert after.keys() == before.keys()
    changed = {name for name in after if after[name] != before[name]}
    assert changed == {name for name in after if name.parts[0] == "faces"}


def test_killing_a_worker_of_a_standing_cluster_changes_no_byte(first, clone, tmp_path):
    for folder in ("frames", "features/embeddings"):
        shutil.rmtree(clone / "out" / folder)
    (clone / "out/features/index.parquet").unlink()
    contact = tmp_path / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact]
    with ExitStack() as stack:
        stack.enter_context(started(clone, "dask", "scheduler", "--port", 0, "--no-dashboard", *loopback))
        worker = ["dask", "worker", "--preload", "tasks", "--no-nanny", "--nthreads", 1, *loopback]
        victim, _ = (stack.enter_context(started(clone, *worker)) for _ in range(2))
        client = stack.enter_context(Client(scheduler_file=str(contact), set_as_default=False))
        client.wait_for_workers(2)
        set_parameter(clone, "dask.address", client.scheduler.address)
        run(clone, "flows", "frames")
        with started(clone, "flows", "features") as stage:
            eventually(lambda: len(list(clone.glob("out/features/embeddings/*.parquet"))) > 4)
            lost = kill_at_work(client, victim)
            assert stage.wait(600) == 0
        assert redone(client, lost)
        run(clone, "flows", "evaluate")
    for stage in ("frames", "features", "evaluate", "metrics"):
        ours, undisturbed = contents(clone / "out" / stage), contents(first.folder / "out" / stage)
        assert [name for name in ours | undisturbed if ours.get(name) != undisturbed.get(name)] == []


def test_the_ui_shows_every_stage_with_its_tasks_logs_and_artifacts(first):
    assert listening(psutil.Process(first.ui.pid)) == {"127.0.0.1"}
    api = httpx.Client(base_url=f"{first.url}/api", trust_env=False)
    flows = {flow["id"]: flow["name"] for flow in api.post("/flows/filter").json()}
    runs = {flows[each["flow_id"]]: each for each in api.post("/flow_runs/filter").json()}
    assert {name: each["state_name"] for name, each in runs.items()} == dict.fromkeys(FLOWS, "Completed")
    of_features = {"flow_runs": {"id": {"any_": [runs["features"]["id"]]}}}
    named = {task["name"] for task in api.post("/task_runs/filter", json=of_features).json()}
    assert named >= set(pd.read_parquet(first.folder / "out/corpus/videos.parquet").video)

    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        assert chromium, "this test needs chromium on PATH"
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        outside = []
        page.route(lambda url: not url.startswith(first.url), lambda route: outside.append(route.abort()))
        expect.set_options(timeout=60_000)

        def visit(stage, tab):
            page.goto(f"{first.url}/runs/flow-run/{runs[stage]['id']}?tab={tab}")

        visit("frames", "Logs")
        expect(page.get_by_text(re.compile(r"Stored \d+ frames")).first).to_be_attached()
        visit("features", "TaskRuns")
        expect(page.get_by_text(re.compile(r"sample_(clips|videos)/")).first).to_be_visible()
        visit("evaluate", "Artifacts")
        expect(page.get_by_text("following-a-text").first).to_be_visible()
        assert not outside
