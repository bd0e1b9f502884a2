"""What a batch reads from a spreadsheet, and what it leaves on the disk."""

import csv
import shutil

import pytest

from features.batch.jobs import Job, receipt_of
from features.batch.listing import list_jobs
from flows.batch import flow
from tasks.base import can_pass
from tests.flows.test_batch import listed, video  # noqa: F401
from textlapse import methods
from textlapse.errors import DownloadError, InputError

QUICK = {"length": 2, "style": "timelapse"}


@pytest.fixture
def job(video, tmp_path):  # noqa: F811
    return Job("a", shutil.copy(video, tmp_path / "a.mp4"), tmp_path / "short.mp4", QUICK)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONE])
def test_no_cell_of_the_summary_is_a_formula(tmp_path, monkeypatch, separator, quoting):
    monkeypatch.setattr(flow, "show_table", lambda *_: None)
    monkeypatch.setattr(flow, "say", print)
    names = ["a;=1+1;.mp4", " =1+1.mp4", 'a;"=1+1";.mp4', "a\t@b|+c\n-d.mp4", "a,=1+1,.mp4", "a;=1;=2"]
    flow._summarise([{"video": name, "status": "failed", "cause": f"No {name}"} for name in names], tmp_path)
    with (tmp_path / flow.SUMMARY).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=separator, quoting=quoting))
    assert len(rows) == len(names) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_a_length_that_a_spreadsheet_may_have_taken_for_hours_is_refused(tmp_path):
    lengths = ["01:30:00", "1:30:00 AM", "00:45:00", "1:30", "00:01:30", "1h30m"]
    jobs = listed(tmp_path, "video,length\n" + "".join(f"a.mp4,{length}\n" for length in lengths))
    assert ["ambiguous" in job.fault for job in jobs[:3]] == [True] * 3
    assert "1m30s or 1h30m" in jobs[0].fault
    assert [job.options["length"] for job in jobs[3:]] == [90, 90, 5400]


@pytest.mark.parametrize("row", [",Total,90", ",TOTAL:,90", ",Summe,90", "Grand Total,,90"])
def test_a_row_of_sums_is_no_job(tmp_path, row):
    jobs = listed(tmp_path, f"notes,video,length\ntotal,a.mp4,30\n,total.mp4,60\n{row}")
    assert [job.name for job in jobs] == ["a.mp4", "total.mp4"]


def test_several_audio_tracks_are_no_decimal_number(tmp_path):
    rows = "video;speed;audio_track\na.mp4;4;1,2\na.mp4;4;all\na.mp4;4;2\na.mp4;4;"
    jobs = listed(tmp_path, rows, "--audio-track", "2,3")
    assert [job.options["audio_track"] for job in jobs] == [(1, 2), "all", 2, (2, 3)]


def test_a_receipt_is_named_as_json_and_one_named_as_its_video_still_counts(job, tmp_path):
    outcome = job.run()
    [receipt] = (tmp_path / ".receipts").iterdir()
    assert receipt.name == "short.mp4.json"
    receipt.rename(receipt.with_name("short.mp4"))
    assert job.done() == outcome
    assert list(receipt.parent.iterdir()) == [receipt]
    assert [each.name for each in list_jobs(tmp_path, tmp_path, QUICK)] == ["a.mp4"]


def test_a_row_may_name_a_folder_and_is_done_until_its_footage_changes(job, tmp_path):
    (day := tmp_path / "day 1.5").mkdir()
    shutil.copy(job.video, day / "1.mp4")
    shutil.copy(job.video, day / "2.mp4")
    (tmp_path / "jobs.csv").write_text("video\nday 1.5/")
    [whole] = list_jobs(tmp_path / "jobs.csv", day / "shorts", QUICK)
    assert whole.output.name == "day 1.5-short.mp4"
    assert whole.run() == whole.done()
    assert whole.segments()[-1].end == pytest.approx(16, abs=0.01)
    for name in ("3.mp4", "2.srt"):
        shutil.copy(job.video, day / name)
        assert not whole.done()
        (day / name).unlink()
        assert whole.done()


def test_a_file_that_appears_during_a_job_is_kept_then_and_later(job, monkeypatch):
    run = methods.run
    with monkeypatch.context() as patch:
        patch.setattr(methods, "run", lambda *given: job.output.write_text("mine") and run(*given))
        with pytest.raises(InputError, match="appeared"):
            job.run()
    with pytest.raises(InputError, match="no batch made it"):
        job.run()
    assert job.output.read_text() == "mine"


def test_a_job_whose_download_failed_is_tried_again_and_is_not_done(job, monkeypatch):
    from textlapse.extract.speech import sentence_encoder

    def offline():
        raise DownloadError("No network.")

    job.video.with_suffix(".srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nHere is the cat now.\n")
    job = Job("a", job.video, job.output, {"length": 2, "text": "Stroke the cat.\nLaunch the rocket."})
    monkeypatch.setattr(sentence_encoder, "_load", offline)
    with pytest.raises(DownloadError) as caught:
        job.run()
    assert can_pass(caught.value)
    assert (job.done(), job.output.exists(), receipt_of(job.output).exists()) == (None, False, False)
