import argparse
import logging
import random
import shutil
from threading import Thread

import pandas as pd
import pytest

import textlapse
from features.batch.jobs import Job
from features.batch.listing import list_jobs
from features.batch.options import ARGUMENTS
from flows.batch import command
from tests import media
from tests.flows.processes import CHECKOUT, run
from textlapse import demo
from textlapse.errors import InputError
from textlapse.export import report
from textlapse.keywords import Making


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("batch") / "video.mp4"
    demo.write_sample(path, photos=["cat", "rocket"], seconds_each=4, size=(160, 90), fps=10)
    return path


def test_a_bad_job_is_listed_the_rest_finish_and_a_rerun_does_only_what_changed(video, tmp_path):
    shutil.copy(video, tmp_path / "a.mp4")
    (tmp_path / "=broken.mp4").write_text("not a video")
    (tmp_path / "a.srt").write_text("No times.")
    jobs, out = tmp_path / "jobs.csv", tmp_path / "out"

    def batch(rows, status):
        jobs.write_text("video,text,length,style\n" + rows)
        printed = run(CHECKOUT, "flows", "batch", jobs, "-o", out, "--speed", "2", status=status)
        assert "Traceback" not in printed
        return printed, pd.read_csv(out / "batch-summary.csv")

    printed, summary = batch("a.mp4,a cat,2,fastforward\n=broken.mp4,a cat,2,\na.mp4,a rocket,,\n", 1)
    assert summary.status.tolist() == ["made", "failed", "made"]
    assert summary.video[1] == "'=broken.mp4"
    assert f"=broken.mp4 (line 3): {summary.cause[1]}" in printed
    assert [len(media.pictures(out / name)) for name in summary.output.dropna()] == [20, 40]

    made_ns = (out / "a-short.mp4").stat().st_mtime_ns
    _, summary = batch("a.mp4,a cat,2,fastforward\na.mp4,a rocket,3,\n", 0)
    assert summary.status.tolist() == ["kept", "made"]
    assert "unreadable subtitles" in summary.warnings[0]
    assert (out / "a-short.mp4").stat().st_mtime_ns == made_ns
    assert len(media.pictures(out / "a-short-2.mp4")) == 30


def test_a_job_is_done_until_its_video_text_or_result_changes(video, tmp_path):
    text = tmp_path / "steps.txt"
    text.write_text("A cat.")
    source = shutil.copy(video, tmp_path / "a.mp4")
    job = Job("a", source, tmp_path / "short.mp4", {"text_file": text, "speed": 4})
    assert job.run() == job.done()
    for path in (text, source, job.output):
        content = path.read_bytes()
        path.write_bytes(content + b" ")
        assert not job.done()
        path.write_bytes(content)
        assert job.done()


def test_a_file_that_no_batch_made_is_never_replaced(video, tmp_path):
    output = tmp_path / "short.mp4"
    with pytest.raises(InputError, match="speed"):
        Job("a", video, output, {"text": "a cat", "speed": 0.5}).run()
    output.write_text("mine")
    with pytest.raises(InputError, match="no batch made it"):
        Job("a", video, output, {"text": "a cat", "speed": 4}).run()
    assert output.read_text() == "mine"


def test_a_result_that_was_edited_is_not_replaced_and_a_failed_job_keeps_the_last(video, tmp_path):
    job = Job("a", video, tmp_path / "short.mp4", {"text": "a cat", "speed": 4})
    job.run()
    with pytest.raises(InputError, match="speed"):
        Job("a", video, job.output, {"text": "a cat", "speed": 0.5}).run()
    assert job.done()
    job.output.write_text("my own edit")
    with pytest.raises(InputError, match="--overwrite"):
        job.run()
    assert job.output.read_text() == "my own edit"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_csv_is_read_as_spreadsheets_save_it(tmp_path, encoding, delimiter):
    rows = 'Video|Text|Speed\r\ncafé.mp4|"=Sauté ½ cup\r\nServe"|4\r\n||\r\n'.replace("|", delimiter)
    (tmp_path / "jobs.csv").write_bytes(rows.encode(encoding))
    [job] = list_jobs(tmp_path / "jobs.csv", tmp_path, {})
    assert (job.video, job.options["text"]) == (tmp_path / "café.mp4", "=Sauté ½ cup\nServe")


def listed(folder, rows, *arguments, encoding="utf-8"):
    (folder / "jobs.csv").write_text(rows, encoding)
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    given = parser.parse_args([str(folder / "jobs.csv"), "-o", str(folder), *arguments])
    return list_jobs(given.jobs, given.output, command.shared_options(given))


def test_a_job_has_every_option_of_make():
    assert ARGUMENTS.keys() == Making.__optional_keys__ - {"overwrite"}


def test_a_row_and_the_command_say_the_same(tmp_path):
    [row] = listed(
        tmp_path,
        "sep=;\nMy shorts;\n"
        "Video;Length (s);Max speed;Keep;Avoid;Style;Speech;No subtitles;Size;FPS;Quality;Report;Notes\n"
        'a.mp4;2,5;1\xa0200;"0-1; 2-2,5";ads;Skim;WAHR;x;720p;12,5;18,0;yes;for Ann\n',
    )
    arguments = "--length 2,5 --max-speed 1200x --keep 0-1 --keep 2-2.5 --avoid ads --style skim --speech"
    arguments += " --no-subtitles --size 720 --fps 25/2 --quality 18 --report"
    [bare] = listed(tmp_path, "video\na.mp4", *arguments.split())
    assert row.options == bare.options
    assert row.options == {
        "length": 2.5,
        "max_speed": 1200,
        "keep": ["0-1", "2-2.5"],
        "avoid": ["ads"],
        "style": "skim",
        "speech": True,
        "subtitles": False,
        "size": 720,
        "fps": 12.5,
        "quality": 18,
        "report": str(tmp_path / "a-short.html"),
    }


@pytest.mark.parametrize(
    ("row", "arguments", "options"),
    [
        ("scorer\na.mp4,highlight", "--text cats", {"scorer": "highlight"}),
        ("text\na.mp4,cats", "--scorer highlight --weights w", {"text": "cats"}),
        ("scorer\na.mp4,clip", "--weights w", {"scorer": "clip"}),
        ("style\na.mp4,agent", "--scorer clip", {"style": "agent"}),
        ("captions,report\na.mp4,no,no", "--captions --report", {"captions": False}),
    ],
)
def test_a_row_sets_aside_what_it_rules_out(tmp_path, row, arguments, options):
    [job] = listed(tmp_path, f"video,{row}", "--speed", "4", *arguments.split())
    assert job.options == {"speed": 4, **options}


def test_a_bad_cell_fails_only_its_job(tmp_path):
    jobs = listed(tmp_path, "video,speed,speech\na.mp4,fast,\nb.mp4,4,maybe\nc.mp4,4,\n")
    for job, message in zip(jobs, ("speed is 'fast'", "Write yes or no"), strict=False):
        with pytest.raises(InputError, match=message):
            job.run()
    assert (jobs[2].line, jobs[2].fault) == (4, "")


@pytest.mark.parametrize(
    ("written", "encoding", "stored"),
    [
        ("day\\caf\xe9.mp4", "utf-8", "day/cafe\u0301.mp4"),
        ("day/\u043e\u0442\u043f\u0443\u0441\u043a.mp4", "cp1251", None),
        ("day/\u30e9\u30fc\u30e1\u30f3.mp4", "cp932", None),
    ],
)
def test_a_name_from_another_system_is_found(tmp_path, written, encoding, stored):
    (tmp_path / "day").mkdir()
    (tmp_path / (stored or written)).touch()
    [job] = listed(tmp_path, f"video;speed\n{written};4", encoding=encoding)
    assert (job.video, job.output.parent.name) == (tmp_path / (stored or written), "day")


def test_a_report_and_subtitles_belong_to_their_job(video, tmp_path):
    shutil.copy(video, tmp_path / "a.mp4")
    (tmp_path / "a.srt").write_text("No times.")
    [job] = listed(tmp_path, "video,text,length,drop,report\na.mp4,a cat,2,0-1,yes")
    job.page.write_text("mine")
    with pytest.raises(InputError, match="no batch made it"):
        job.run()
    job.page.unlink()
    assert "unreadable subtitles" in " ".join(job.run().warnings)
    assert (job.segments()[0].start, job.done().length_s) == pytest.approx((1, 2), abs=0.01)
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nA cat.\n")
    assert not job.done()
    assert job.run().warnings == []
    assert "a cat" in job.page.read_text("utf-8")
    job.page.unlink()
    assert not job.done()


@pytest.mark.parametrize("is_page_written", [False, True])
def test_a_job_interrupted_at_its_report_resumes(video, tmp_path, monkeypatch, is_page_written):
    [job] = listed(tmp_path, f"video,length,style,report\n{video},2,timelapse,yes")
    write = report.write_report

    def interrupted(*arguments, **keywords):
        if is_page_written:
            write(*arguments, **keywords)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(report, "write_report", interrupted)
        job.run()
    assert (job.output.exists(), job.page.exists(), job.done()) == (True, is_page_written, None)
    made = job.output.read_bytes()
    job.output.write_text("my own edit")
    with pytest.raises(InputError, match="no batch made it"):
        job.run()
    job.output.write_bytes(made)
    assert job.run() == job.done()


def test_a_job_keeps_the_warnings_of_its_own_threads_and_no_others(tmp_path, monkeypatch):
    path = media.numbered(tmp_path / "a.mp4", "-c:v libx264 -g 30 -movflags +faststart", seconds=10)
    data = bytearray(path.read_bytes())
    damaged = slice(len(data) * 6 // 10, len(data) * 7 // 10)
    data[damaged] = random.Random(1).randbytes(len(data[damaged]))
    path.write_bytes(data)
    make = textlapse.make

    def beside_another_job(*arguments, **keywords):
        other = Thread(target=logging.getLogger("textlapse").warning, args=["Of another job."])
        other.start()
        other.join()
        return make(*arguments, **keywords)

    monkeypatch.setattr(textlapse, "make", beside_another_job)
    job = Job("a", path, tmp_path / "short.mp4", {"length": 5, "style": "timelapse"})
    warnings = job.run().warnings
    assert "damaged" in " ".join(warnings)
    assert "Of another job." not in warnings
    assert job.done().warnings == warnings


def test_a_number_that_is_ambiguous_fails_only_its_job(tmp_path):
    jobs = listed(tmp_path, "video;length;fps;keep\na.mp4;2;23.976\nb.mp4;2;;1.200-1.300\nc.mp4;2;")
    assert ["two ways" in job.fault for job in jobs] == [True, True, False]


@pytest.mark.parametrize(
    ("cell", "stretches"),
    [
        ("1-2,5-6", ["1-2", "5-6"]),
        ("0:01-0:02,0:05-", ["0:01-0:02", "0:05-"]),
        ("1-2,5", ["1-2.5"]),
        ("1,5-2,5, 7-8; 9-9,5", ["1.5-2.5", "7-8", "9-9.5"]),
    ],
)
def test_a_comma_divides_stretches_or_marks_decimals(tmp_path, cell, stretches):
    [row] = listed(tmp_path, f'video,speed,keep\na.mp4,2,"{cell}"')
    [bare] = listed(tmp_path, "video,speed\na.mp4,2", "--keep", cell)
    assert row.options["keep"] == bare.options["keep"] == stretches


def test_an_output_keeps_the_format_that_it_names(video, tmp_path):
    names = ("cut.otio", "cut.html", "cut.gif", "cut", "day 1.5")
    rows = "".join(f"\n{video},{name},{'yes' * (name == 'cut.html')}" for name in names)
    jobs = listed(tmp_path, f"video,output,report{rows}", "--length", "2", "--style", "timelapse")
    assert [job.output.name for job in jobs] == [*names[:3], "cut.mp4", "day 1.5.mp4"]
    assert jobs[0].run() == jobs[0].done()
    assert "OTIO_SCHEMA" in jobs[0].output.read_text()
    with pytest.raises(InputError, match=r"\.mp4"):
        jobs[2].run()


def test_a_folder_gives_each_video_its_own_result_and_the_text_beside_it(tmp_path):
    for name in (
        "a.mov",
        "A.mp4",
        "a.txt",
        "day/b.mp4",
        "old-short.mp4",
        ".receipts/old-short.mp4",
        "notes.pdf",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    jobs = list_jobs(tmp_path, tmp_path, {"speed": 10})
    outputs = {job.name: str(job.output.relative_to(tmp_path)) for job in jobs}
    assert outputs == {"A.mp4": "A-short.mp4", "a.mov": "a-short-2.mp4", "day/b.mp4": "day/b-short.mp4"}
    assert jobs[1].options["text_file"] == tmp_path / "a.txt"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("video,lenght\na.mp4,5", "a column 'lenght'"),
        ("video,text\na.mp4,cats", "Give --length or --speed"),
        ("video,speed,output\na.mp4,5,../elsewhere.mp4", "lies outside"),
        ("video,speed,output\na.mp4,5,b.mp4\nb.mp4,5,", "another job's output or video"),
        ("video,speed,report\na.mp4,5,../elsewhere.html", "lies outside"),
        ("video,speed,text_file,report\na.mp4,5,a-short.html,yes", "another job's output or video"),
        ('video,speed,text\na.mp4,5,"cats\nb.mp4,5,dogs', "line 2: a double quote is not closed"),
        ("video,length (min)\na.mp4,2", "a column 'length_min'"),
        ("video,speed\n", "holds no videos"),
    ],
)
def test_a_list_that_cannot_work_is_refused_before_any_job(tmp_path, rows, message):
    (tmp_path / "jobs.csv").write_text(rows)
    with pytest.raises(InputError, match=message):
        list_jobs(tmp_path / "jobs.csv", tmp_path, {})
