import shutil

import pandas as pd
import pytest

from features.jobs import Job
from flows.batch.listing import list_jobs
from tests import media
from tests.flows.processes import CHECKOUT, run
from textlapse import demo
from textlapse.errors import InputError


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("batch") / "video.mp4"
    demo.write_sample(path, photos=["cat", "rocket"], seconds_each=4, size=(160, 90), fps=10)
    return path


def test_a_bad_job_is_listed_the_rest_finish_and_a_rerun_does_only_what_changed(video, tmp_path):
    shutil.copy(video, tmp_path / "a.mp4")
    (tmp_path / "=broken.mp4").write_text("not a video")
    jobs, out = tmp_path / "jobs.csv", tmp_path / "out"

    def batch(rows, status):
        jobs.write_text("video,text,length,style\n" + rows)
        printed = run(CHECKOUT, "flows", "batch", jobs, "-o", out, "--speed", "2", status=status)
        assert "Traceback" not in printed
        return printed, pd.read_csv(out / "batch-summary.csv")

    printed, summary = batch("a.mp4,a cat,2,fastforward\n=broken.mp4,a cat,2,\na.mp4,a rocket,,\n", 1)
    assert summary.status.tolist() == ["made", "failed", "made"]
    assert summary.video[1] == "'=broken.mp4"
    assert summary.cause[1] in printed
    assert [len(media.pictures(out / name)) for name in summary.output.dropna()] == [20, 40]

    made_ns = (out / "a-short.mp4").stat().st_mtime_ns
    _, summary = batch("a.mp4,a cat,2,fastforward\na.mp4,a rocket,3,\n", 0)
    assert summary.status.tolist() == ["kept", "made"]
    assert (out / "a-short.mp4").stat().st_mtime_ns == made_ns
    assert len(media.pictures(out / "a-short-2.mp4")) == 30


def test_a_job_is_done_until_its_video_text_or_result_changes(video, tmp_path):
    text = tmp_path / "steps.txt"
    text.write_text("A cat.")
    source = shutil.copy(video, tmp_path / "a.mp4")
    job = Job("a", source, tmp_path / "short.mp4", {"text_file": text, "speed": "4"})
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
        Job("a", video, output, {"text": "a cat", "speed": "0.5"}).run()
    output.write_text("mine")
    with pytest.raises(InputError, match="no batch made it"):
        Job("a", video, output, {"text": "a cat", "speed": "4"}).run()
    assert output.read_text() == "mine"


def test_a_result_that_was_edited_is_not_replaced_and_a_failed_job_keeps_the_last(video, tmp_path):
    job = Job("a", video, tmp_path / "short.mp4", {"text": "a cat", "speed": "4"})
    job.run()
    with pytest.raises(InputError, match="speed"):
        Job("a", video, job.output, {"text": "a cat", "speed": "0.5"}).run()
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
    [job] = list_jobs(tmp_path / "jobs.csv", tmp_path, {}, "cpu")
    assert (job.video, job.options["text"]) == (tmp_path / "café.mp4", "=Sauté ½ cup\nServe")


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
    jobs = list_jobs(tmp_path, tmp_path, {"speed": "10"}, "cpu")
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
        ("video,speed\n", "holds no videos"),
    ],
)
def test_a_list_that_cannot_work_is_refused_before_any_job(tmp_path, rows, message):
    (tmp_path / "jobs.csv").write_text(rows)
    with pytest.raises(InputError, match=message):
        list_jobs(tmp_path / "jobs.csv", tmp_path, {}, "cpu")
