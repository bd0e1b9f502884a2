"""The command and the three verbs, end to end on the real model."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

import textlapse
from textlapse.cli import main
from textlapse.demo import PHOTOS, write_sample
from textlapse.extract.clip import load_clip
from textlapse.video import write_mp4

COMMAND = [sys.executable, "-m", "textlapse"]
RECIPE = f"""# A day

1. {PHOTOS["cat"].sentence}
2. A red bus crosses a bridge.
3. {PHOTOS["rocket"].sentence}
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    video = tmp_path_factory.mktemp("sample") / "long.mp4"
    write_sample(
        video, photos=["bricks", "cat", "grass", "rocket", "gravel"], seconds_each=8, size=(320, 180), fps=12
    )
    return video


@pytest.fixture(autouse=True)
def folder(tmp_path, sample, monkeypatch):
    shutil.copy(sample, tmp_path)
    (tmp_path / "steps.md").write_text(RECIPE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line, *more):
    return main([*line.split(), *more])


def pictures(path):
    with av.open(str(path)) as container:
        return np.stack(
            [f.to_ndarray(format="rgb24", width=224, height=224) for f in container.decode(video=0)]
        )


@pytest.mark.model
def test_make_spends_an_exact_length_on_the_steps_and_says_where_they_were(capsys):
    assert run("make long.mp4 --text-file steps.md --length 0:07 -o short.mp4") == 0

    shown = pictures("short.mp4")
    assert len(shown) == 7 * 12
    clip = load_clip()
    names = ["cat", "rocket", "bricks", "grass", "gravel"]
    seen = (clip.embed_images(shown[::3]) @ clip.embed_texts([PHOTOS[n].sentence for n in names]).T).argmax(
        axis=1
    )
    assert np.mean(seen == 0) > 0.35
    assert np.mean(seen == 1) > 0.35
    with av.open("short.mp4") as container:
        assert [chapter["metadata"]["title"] for chapter in container.chapters()] == [
            PHOTOS["cat"].sentence,
            PHOTOS["rocket"].sentence,
        ]
        assert max(np.abs(frame.to_ndarray()).max() for frame in container.decode(audio=0)) > 0.05

    out, err = capsys.readouterr()
    found, missing = out.split("Not found")
    assert "Wrote short.mp4: 0:40 into 0:07 (5.7x)." in found
    assert "1. A tabby cat" in found
    assert missing.splitlines()[0].strip() == "2. A red bus crosses a bridge."
    assert err == ""


@pytest.mark.model
def test_plan_then_render_gives_what_make_gives(folder):
    textlapse.make("long.mp4", text="a cat", speed=8, size=90, fps=29.97)
    assert run("plan long.mp4 --text", "a cat", "--speed", "8x") == 0
    assert run("render long-plan.json --size 90p --fps 30000/1001 -o again.mp4") == 0
    assert (folder / "again.mp4").read_bytes() == (folder / "long-short.mp4").read_bytes()


@pytest.mark.model
def test_a_plan_becomes_a_report_or_a_timeline_by_the_outputs_name(folder):
    assert run("make long.mp4 --text-file steps.md --speed 8 --report -o short.mp4") == 0
    assert PHOTOS["cat"].sentence in (folder / "short.html").read_text()
    plan = textlapse.plan("long.mp4", text="a cat", speed=8)
    for name, opening in [("a.html", "<!doctype html"), ("a.otio", "otio_schema"), ("a.fcpxml", "<fcpxml")]:
        textlapse.render(plan, name)
        assert opening in (folder / name).read_text()[:200].lower()


@pytest.mark.parametrize("verb", [textlapse.make, textlapse.plan, textlapse.render])
def test_a_misspelt_keyword_is_refused_before_anything_is_opened(verb):
    with pytest.raises(TypeError, match=rf"{verb.__name__}\(\).*'audiotrack'. Did you mean 'audio_track'"):
        verb("missing", audiotrack=2)


@pytest.mark.model
def test_make_writes_a_timeline_with_no_video_and_says_which_options_do_nothing(folder, capsys):
    before = set(folder.iterdir())
    assert run("make long.mp4 --text cat --speed 8 --captions -o cut.fcpxml") == 0
    assert set(folder.iterdir()) - before == {folder / "cut.fcpxml"}
    assert '<sequence format="r0" duration="5s"' in (folder / "cut.fcpxml").read_text()
    assert "not changed by --captions" in capsys.readouterr().err


@pytest.mark.parametrize("fps", [float("nan"), float("inf"), -1, 1e9])
def test_a_frame_rate_that_is_no_rate_is_refused(fps):
    with pytest.raises(textlapse.InputError, match="frame rate"):
        textlapse.make("long.mp4", speed=4, fps=fps)


@pytest.mark.model
def test_a_preview_is_small_and_just_as_long():
    write_sample(Path("big.mp4"), photos=["cat"], seconds_each=2, size=(960, 540), fps=30)
    assert run("make big.mp4 --text cat --length 1 --preview -o preview.mp4") == 0
    with av.open("preview.mp4") as container:
        video = container.streams.video[0]
        assert (video.width, video.height, video.frames, video.average_rate) == (640, 360, 15, 15)


@pytest.mark.model
def test_keep_drop_and_avoid_work_together():
    line = "plan long.mp4 --length 10 --keep 0:02-0:05 --drop 34-38 --avoid rockets -o plan.json --text"
    assert run(line, "a cat") == 0
    plan = textlapse.read_plan("plan.json")
    kept, dropped, rocket, cat = np.diff(plan.output_time([[2, 5], [34, 38], [25, 31], [8, 16]]))[:, 0]
    assert (plan.length_s, kept, dropped) == pytest.approx((10, 3, 0), abs=1e-4)
    assert rocket < 0.2
    assert cat > 4


@pytest.mark.model
def test_an_avoid_that_matches_nothing_is_named_once(capsys):
    assert run("plan long.mp4 --text cat --speed 4 --avoid giraffes --avoid giraffes") == 0
    assert capsys.readouterr().err.count("Nothing in the video matches --avoid 'giraffes'") == 1


@pytest.mark.model
def test_what_is_avoided_is_told(capsys):
    assert run("plan long.mp4 --text cat --speed 4 --avoid rockets") == 0
    assert "Avoiding 'rockets' at 0:2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "page", "source"),
    [
        ("--report long.mp4", "short.html", "0:40"),
        ("--report .", "short.html", "0:40"),
        ("long.mp4 --report long.mp4", "short.html", "1:20"),
        ("--report page.html long.mp4", "page.html", "0:40"),
    ],
)
@pytest.mark.model
def test_report_takes_no_video_for_its_name(folder, capsys, words, page, source):
    assert run(f"make {words} --text cat --length 1 --size 36 -o short.mp4") == 0
    assert f"{source} into 0:01" in capsys.readouterr().out
    assert (folder / page).exists()


@pytest.mark.model
def test_the_terms_of_the_shipped_agent_are_told(capsys):
    assert run("plan long.mp4 --text cat --speed 4 --style agent") == 0
    assert capsys.readouterr().err.count("non-commercial research only") == 1


@pytest.mark.model
def test_a_plan_from_posts_is_personal(folder):
    pytest.importorskip("spacy", reason="needs the extra `posts`")
    (folder / "posts.txt").write_text("I love my cat, she is wonderful\nSuch a lovely cat today\n")
    assert run("plan long.mp4 --posts posts.txt --speed 4") == 0
    assert textlapse.read_plan("long-plan.json").personal
    assert not textlapse.plan("long.mp4", text="a cat", speed=4).personal


@pytest.mark.model
def test_several_videos_are_one_recording():
    shutil.copy("long.mp4", "more.mp4")
    plan = textlapse.plan(["long.mp4", "more.mp4"], text="a cat", length="10s")
    assert np.array(plan.steps[0].spans) == pytest.approx(np.array([[8, 16], [48, 56]]), abs=2)


@pytest.mark.model
def test_when_nothing_matches_it_says_so_and_keeps_an_even_speed(capsys):
    assert run("plan long.mp4 --speed 10 --text giraffes -o plan.json") == 0
    assert "Nothing in the video matches the text, so it plays at an even speed." in capsys.readouterr().out
    assert textlapse.read_plan("plan.json").segments == (textlapse.Segment(0, 40, 10),)


def test_a_plans_text_cannot_drive_the_terminal(folder, capsys):
    step = textlapse.Step("\x1b[2Jwiped\nline", True, ((0, 1),))
    textlapse.write_plan(
        textlapse.Plan((folder / "long.mp4",), (textlapse.Segment(0, 1, 1),), (step,)), "p.json"
    )
    assert run("render p.json") == 0
    assert r"\x1b[2Jwiped line" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("make missing.mp4 --text cat --speed 4", "missing.mp4"),
        ("make steps.md --text cat --speed 4", "steps.md"),
        ("make long.mp4 --text-file missing.md --speed 4", "missing.md"),
        ("make long.mp4 --text= --speed 4", "empty"),
        ("make long.mp4 --text 猫が窓の外を見ている --speed 4", "English"),
        ("make long.mp4 --text cat --avoid= --speed 4", "--avoid: The text is empty"),
        ("make long.mp4 --text cat", "--length"),
        ("make long.mp4 --text cat --length soon", "like 90"),
        ("make long.mp4 --text cat --length 2m", "longer than the video"),
        ("make long.mp4 --text cat --speed 30 --max-speed 25", "above --max-speed"),
        ("make long.mp4 --text cat --speed 4 --fps 0", "frame rate"),
        ("make long.mp4 --text cat --speed 4 --fps 1/0", "--fps"),
        ("make long.mp4 --text cat --speed 4 --fps 1e400", "--fps"),
        ("make long.mp4 --text cat --speed 4 -o ./long.mp4 --overwrite", "also an input"),
        ("make long.mp4 --text cat --speed 4 -o taken.mp4", "--overwrite"),
        ("make long.mp4 --text cat --speed 4 -o short.gif", "in .mp4, .m4v, .html, .otio or .fcpxml."),
        ("make long.mp4 --text cat --speed 4 -o nowhere/short.mp4", "no folder"),
        ("plan long.mp4 --text-file steps.md --speed 4 -o steps.md --overwrite", "also an input"),
        ("plan long.mp4 --text steps.md --speed 4", "--text-file"),
        ("plan long.mp4 --text cat --speed 4 --audio-track 2", "no audio track 2"),
        ("plan long.mp4 --text cat --speed 4 --audio-track 1,2", "no audio track 2"),
        ("plan long.mp4 --text cat --speed 4 --audio-track first", "like 2, 1,2 or all"),
        ("make long.mp4 --text cat --speed 4 --report page.txt", "must end in .html"),
        ("plan long.mp4 --text cat --speed 1e308", "no length"),
        ("plan long.mp4 --text cat --length 0.001 --drop 0-", "--drop leaves 0:00"),
        ("render steps.md", "not valid JSON"),
    ],
)
def test_bad_input_gets_one_line_before_any_analysis(folder, feature_cache, capsys, line, message):
    (folder / "taken.mp4").write_text("precious")
    before = {path: path.read_bytes() for path in folder.iterdir()}

    assert run(line) == 2

    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert not list(feature_cache.rglob("*.parquet"))


@pytest.fixture
def long_render(folder):
    """A command that spends several seconds writing."""
    textlapse.write_plan(textlapse.Plan((folder / "long.mp4",), (textlapse.Segment(0, 40, 1),)), "plan.json")
    return [*COMMAND, "render", "plan.json", "--size", "1080", "--fps", "60", "-o", "short.mp4"]


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_stopped_run_leaves_nothing_behind(folder, long_render, stop, status):
    before = set(folder.iterdir())
    # A shell's background job inherits an ignored Ctrl-C.
    restore = lambda: signal.signal(stop, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(long_render, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as process:
        while set(folder.iterdir()) == before and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize("module", ["argparse", "numpy", "av"])
def test_ctrl_c_during_the_imports_gives_one_line(module):
    program = f"""import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
interrupt = lambda: signal.raise_signal(signal.SIGINT)
sys.addaudithook(lambda event, about: event == "import" and about[0] == {module!r} and interrupt())
import textlapse.__main__"""
    line = [sys.executable, "-c", program, "plan", "long.mp4", "--speed", "4"]
    result = subprocess.run(line, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "textlapse: Stopped.\n")


@pytest.mark.parametrize("output", ["short.mp4", "short.html", "short.fcpxml", "short.json"])
@pytest.mark.model
def test_a_full_disk_gets_one_line_and_leaves_nothing_behind(folder, long_render, output):
    line = [*COMMAND, "render", "plan.json", "-o", output]
    if output == "short.json":
        line = [*COMMAND, "plan", "long.mp4", "--text", "a cat", "--speed", "4", "-o", output]
        textlapse.plan("long.mp4", text="a cat", speed=4)  # Fills the cache.
    before = set(folder.iterdir())
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))  # noqa: E731
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    result = subprocess.run(line, capture_output=True, text=True, preexec_fn=limit, env=environment)
    assert f"{output} could not be written" in result.stderr
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert set(folder.iterdir()) == before


@pytest.mark.model
def test_a_terminal_shows_progress_with_time_left():
    screen, terminal = pty.openpty()
    line = [*COMMAND, "make", "long.mp4", "--text", "a cat", "--speed", "8"]
    os.set_blocking(screen, False)
    subprocess.run(line, stderr=terminal, stdout=subprocess.DEVNULL, check=True)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "Render" in shown
    assert "left" in shown


@pytest.mark.model
def test_the_demo_needs_no_other_program_and_finds_every_step(folder):
    result = subprocess.run(
        [*COMMAND, "demo"], env={**os.environ, "PATH": ""}, capture_output=True, text=True
    )
    assert result.returncode == 0
    assert "Steps found: 5 of 5" in result.stdout
    assert "Not found" not in result.stdout
    with av.open("textlapse-demo/short.mp4") as container:
        assert container.streams.video[0].frames == 20 * 24


@pytest.mark.model
def test_a_slide_show_gets_a_frame_rate_that_can_meet_the_length():
    slides = (np.full((90, 160, 3), 60 * number, np.uint8) for number in range(4))
    write_mp4(Path("slides.mp4"), slides, size=(160, 90), fps=Fraction(1, 5))
    assert run("make slides.mp4 --text cat --length 7.5 -o short.mp4") == 0
    with av.open("short.mp4") as container:
        assert (container.streams.video[0].frames, container.streams.video[0].average_rate) == (75, 10)


@pytest.mark.model
def test_a_reader_that_stops_early_is_no_fault():
    line = [*COMMAND, "plan", "long.mp4", "--text", "a cat", "--speed", "8"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
