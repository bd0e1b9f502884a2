import logging
import random
import shutil
from threading import Thread

import pytest

import textlapse
from features.batch import receipts
from features.batch.jobs import BatchJob, Outcome
from features.batch.listing import list_jobs
from tests import media
from tests.features.batch.fixtures import QUICK, listed
from textlapse import methods
from textlapse.errors import InputError
from textlapse.export import report

pytestmark = pytest.mark.model


def test_a_job_is_done_until_its_video_text_or_result_changes(video, tmp_path):
    text = tmp_path / "steps.txt"
    text.write_text("A cat.")
    source = shutil.copy(video, tmp_path / "a.mp4")
    job = BatchJob("a", source, tmp_path / "short.mp4", {"text_file": text, "speed": 4})
    assert job.run() == job.done()
    for path in (text, source, job.output):
        content = path.read_bytes()
        path.write_bytes(content + b" ")
        assert not job.done()
        path.write_bytes(content)
        assert job.done()


def test_a_text_that_does_not_fit_is_warned_of_in_a_rerun_too(video, tmp_path):
    text = "1. Knead the dough.\n2. Spread the tomato sauce.\n3. Bake the pizza.\n4. Slice the pizza."
    job = BatchJob("a", video, tmp_path / "short.mp4", {"text": text, "speed": 4})
    assert job.run().warnings[0].startswith("The text does not fit the video.")
    assert job.done().warnings[0].startswith("The text does not fit the video.")


def test_unsure_steps_are_counted_among_those_found():
    answers = [(True, 0.9), (True, 0.5), (True, None), (False, 0)]
    steps = tuple(textlapse.Step("a", found, confidence=confidence) for found, confidence in answers)
    plan = textlapse.Plan(("a.mp4",), (textlapse.Segment(0, 8, 4),), steps)
    assert Outcome.of(plan, []) == Outcome(length_s=2, steps=4, found=3, warnings=[], unsure=1)


def test_a_file_that_no_batch_made_is_never_replaced(video, tmp_path):
    output = tmp_path / "short.mp4"
    with pytest.raises(InputError, match="speed"):
        BatchJob("a", video, output, {"text": "a cat", "speed": 0.5}).run()
    output.write_text("mine")
    with pytest.raises(InputError, match="no batch made it"):
        BatchJob("a", video, output, {"text": "a cat", "speed": 4}).run()
    assert output.read_text() == "mine"


def test_a_result_that_was_edited_is_not_replaced_and_a_failed_job_keeps_the_last(video, tmp_path):
    job = BatchJob("a", video, tmp_path / "short.mp4", {"text": "a cat", "speed": 4})
    job.run()
    with pytest.raises(InputError, match="speed"):
        BatchJob("a", video, job.output, {"text": "a cat", "speed": 0.5}).run()
    assert job.done()
    job.output.write_text("my own edit")
    with pytest.raises(InputError, match="--overwrite"):
        job.run()
    assert job.output.read_text() == "my own edit"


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
    job = BatchJob("a", path, tmp_path / "short.mp4", {"length": 5, "style": "timelapse"})
    warnings = job.run().warnings
    assert "damaged" in " ".join(warnings)
    assert "Of another job." not in warnings
    assert job.done().warnings == warnings


def test_an_output_keeps_the_format_that_it_names(video, tmp_path):
    names = ("cut.otio", "cut.html", "cut.gif", "cut", "day 1.5")
    rows = "".join(f"\n{video},{name},{'yes' * (name == 'cut.html')}" for name in names)
    jobs = listed(tmp_path, f"video,output,report{rows}", "--length", "2", "--style", "timelapse")
    assert [job.output.name for job in jobs] == [*names[:3], "cut.mp4", "day 1.5.mp4"]
    assert jobs[0].run() == jobs[0].done()
    assert "OTIO_SCHEMA" in jobs[0].output.read_text()
    with pytest.raises(InputError, match=r"\.mp4"):
        jobs[2].run()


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


def test_a_result_and_its_report_are_each_hashed_once(job, monkeypatch):
    job = BatchJob("a", job.video, job.output, QUICK | {"report": str(job.output.with_suffix(".html"))})
    hashed, digest = [], receipts.content_digest
    for module in ("receipts", "jobs"):
        monkeypatch.setattr(
            f"features.batch.{module}.content_digest", lambda path: hashed.append(path) or digest(path)
        )
    outcome = job.run()
    assert sorted(hashed) == sorted([job.video, job.output, job.page])
    assert job.done() == outcome
