"""Videos that change after a plan or during a run, and outputs whose name is taken meanwhile."""

import errno
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import textlapse
from tests import media
from textlapse import InputError, Segment, api, read_plan, render
from textlapse.storage import files

OLD_PLAN = Path(__file__).with_name("plan-0.2.0.json")
EVEN = {"style": "hyperlapse", "speed": 2}


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    media.numbered(folder / "a.mp4", seconds=2)
    media.numbered(folder / "other.mp4", seconds=2, first=100)
    return folder


@pytest.fixture(autouse=True)
def here(videos, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(videos, tmp_path / "here"))


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something when a run starts to write in the current folder."""

    def arrange(action):
        def sweep(folder, prefix):
            if folder == Path():
                action()

        monkeypatch.setattr(files, "_remove_abandoned", sweep)

    return arrange


def swap():
    status = Path("a.mp4").stat()
    shutil.copy("other.mp4", "a.mp4")
    os.utime("a.mp4", ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("output", ["out.mp4", "out.html", "out.fcpxml"])
def test_a_changed_video_is_refused_until_the_fingerprints_go(output):
    plan = textlapse.plan("a.mp4", "plan.json", **EVEN)
    swap()
    for stale in ("plan.json", replace(plan, segments=(Segment(0, 1, 1),))):
        with pytest.raises(InputError, match=r'a\.mp4 has changed.*delete its "fingerprints"'):
            render(stale, output)
    assert not Path(output).exists()
    render(replace(plan, fingerprints=()), output)
    assert Path(output).exists()


def test_a_moved_copied_or_renamed_video_opens_without_a_word(caplog):
    plan = textlapse.plan("a.mp4", "plan.json", **EVEN)
    render(shutil.copytree(".", Path("../copy")) / "plan.json", "copy.fcpxml")
    Path("a.mp4").rename("b.mp4")
    render(replace(plan, sources=("b.mp4",)), "renamed.fcpxml")
    assert "made from" not in caplog.text


def test_another_video_may_be_named_in_its_place(caplog):
    plan = textlapse.plan("a.mp4", **EVEN)
    render(replace(plan, sources=("other.mp4",), steady=False), "out.mp4")
    assert min(media.numbers(media.pictures("out.mp4"))) >= 100
    assert "The plan was made from a.mp4, not other.mp4" in caplog.text
    swap()
    with pytest.raises(InputError, match="has changed"):
        render(replace(plan, sources=("a.mp4", "other.mp4")), "more.mp4")


def test_namesakes_that_change_places_are_refused():
    Path("sub").mkdir()
    shutil.copy("other.mp4", "sub/a.mp4")
    plan = textlapse.plan(["a.mp4", "sub/a.mp4"], **EVEN)
    shutil.copy("a.mp4", "sub/a.mp4")
    swap()
    with pytest.raises(InputError, match="has changed"):
        render(plan)


@pytest.mark.parametrize(
    "verb",
    [
        lambda: api.make("a.mp4", "out.mp4", **EVEN),
        lambda: api.plan("a.mp4", "out.json", **EVEN),
        lambda: render(textlapse.Plan(("a.mp4",), (Segment(0, 2, 2),)), "out.mp4"),
    ],
)
def test_a_video_replaced_during_a_run_gives_no_output(meanwhile, verb):
    meanwhile(swap)
    with pytest.raises(InputError, match=r"a\.mp4 changed while"):
        verb()
    assert sorted(path.name for path in Path().iterdir()) == ["a.mp4", "other.mp4"]


def test_a_video_that_is_only_touched_during_a_run_has_not_changed(meanwhile):
    meanwhile(Path("a.mp4").touch)
    textlapse.make("a.mp4", "out.mp4", **EVEN)
    assert len(media.pictures("out.mp4")) == 30


def test_a_plan_of_version_0_2_0_opens_whole_and_renders():
    plan = read_plan(shutil.copy(OLD_PLAN, "plan.json"))
    assert (plan.fingerprints, plan.personal, plan.length_s) == ((), False, pytest.approx(1))
    assert (plan.steps[0].text, plan.subtitles[0].text) == ("a cat", "Hello there.")
    assert render("plan.json") == plan
    assert len(media.pictures("a-short.mp4")) == 30


@pytest.mark.parametrize("hard_links", [True, False])
@pytest.mark.parametrize("suffix", [".mp4", ".html", ".fcpxml", ".json"])
@pytest.mark.sweep
def test_a_file_that_appears_is_kept_and_so_is_the_work(meanwhile, monkeypatch, suffix, hard_links):
    def no_link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(os, "link", no_link)
    output, taken, kept = (Path(f"out{number}{suffix}") for number in ("", "-2", "-3"))
    taken.write_text("older")
    meanwhile(lambda: output.write_text("theirs"))
    verb = api.plan if suffix == ".json" else api.make
    with pytest.raises(InputError, match=f"{output} appeared during this run.*kept as {kept}"):
        verb("a.mp4", output, **EVEN)
    assert (output.read_text(), taken.read_text()) == ("theirs", "older")
    assert not list(Path().glob(".*"))
    verb("a.mp4", output, overwrite=True, **EVEN)
    assert output.read_bytes() == kept.read_bytes()


def test_a_report_follows_its_video_aside(meanwhile):
    meanwhile(lambda: Path("out.mp4").write_text("theirs"))
    with pytest.raises(InputError, match=r"kept as out-2\.mp4 and out-2\.html"):
        textlapse.make("a.mp4", "out.mp4", report=True, **EVEN)
    assert not Path("out.html").exists()
