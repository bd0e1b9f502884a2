import csv
import shutil

import pandas as pd
import pytest

from features.batch.jobs import BatchJob, Outcome
from features.batch.receipts import receipt_of
from flows.batch import flow
from tasks.base import can_pass
from tests import media
from tests.flows.processes import CHECKOUT, run
from textlapse.errors import DownloadError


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


def test_the_summary_counts_unsure_steps(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(flow, "show_table", lambda *_: None)
    monkeypatch.setattr(flow, "say", print)
    job = BatchJob("a.mp4", tmp_path / "a.mp4", tmp_path / "b.mp4", {})
    flow._summarise([flow._row(job, tmp_path, "made", Outcome(2, 8, 7, [], unsure=3))], tmp_path)
    assert capsys.readouterr().out.splitlines()[1].endswith("7 of 8       3")
    assert pd.read_csv(tmp_path / flow.SUMMARY).unsure.tolist() == [3]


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


def test_a_job_whose_download_failed_is_tried_again_and_is_not_done(job, monkeypatch):
    from textlapse.extract.speech import sentence_encoder

    def offline():
        raise DownloadError("No network.")

    job.video.with_suffix(".srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nHere is the cat now.\n")
    job = BatchJob("a", job.video, job.output, {"length": 2, "text": "Stroke the cat.\nLaunch the rocket."})
    monkeypatch.setattr(sentence_encoder, "_load", offline)
    with pytest.raises(DownloadError) as caught:
        job.run()
    assert can_pass(caught.value)
    assert (job.done(), job.output.exists(), receipt_of(job.output).exists()) == (None, False, False)
