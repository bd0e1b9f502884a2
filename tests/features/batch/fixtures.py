"""What the tests of jobs, of listing and of the flow share."""

import argparse
import shutil

import pytest

from features.batch.jobs import BatchJob
from features.batch.listing import list_jobs
from flows.batch import command
from textlapse import demo

QUICK = {"length": 2, "style": "timelapse"}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("batch") / "video.mp4"
    demo.write_sample(path, photos=["cat", "rocket"], seconds_each=4, size=(160, 90), fps=10)
    return path


def listed(folder, rows, *arguments, encoding="utf-8"):
    (folder / "jobs.csv").write_text(rows, encoding)
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    given = parser.parse_args([str(folder / "jobs.csv"), "-o", str(folder), *arguments])
    return list_jobs(given.jobs, given.output, command.shared_options(given))


@pytest.fixture
def job(video, tmp_path):
    return BatchJob("a", shutil.copy(video, tmp_path / "a.mp4"), tmp_path / "short.mp4", QUICK)
