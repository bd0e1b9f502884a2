"""The date is read and written, and no tag can stop a file from opening."""

from datetime import UTC, datetime, timedelta, timezone
from fractions import Fraction

import numpy as np
import pytest

from tests import media
from textlapse.video import probe, write_mp4

MOMENT = datetime(2021, 7, 4, 10, 20, 30, tzinfo=UTC)
SHORT = "-f lavfi -i testsrc2=s=64x48:r=25:d=0.2"
CREATED = "-metadata creation_time=2021-07-04T10:20:30Z"
EXPORTED = (
    "-movflags use_metadata_tags -metadata creation_time=2024-01-01T00:00:00Z"
    " -metadata com.apple.quicktime.creationdate=2021-07-04T12:20:30+0200"
)


@pytest.mark.parametrize(
    ("name", "arguments", "moment"),
    [
        *((name, CREATED, MOMENT) for name in ("a.mp4", "a.mov", "a.mkv", "a.webm", "a.mxf")),
        ("a.mov", EXPORTED, MOMENT),
        ("a.avi", "-metadata 'date=2021-07-04 10:20:30'", MOMENT.replace(tzinfo=None).astimezone()),
        ("a.mp4", "", None),
        ("a.mp4", "-metadata date=2021", None),
        ("a.mp4", "-metadata creation_time=1970-01-01T00:12:00Z", None),
        ("a.mkv", "-metadata creation_time=2001-01-01T00:00:05Z", None),
    ],
)
def test_the_date_of_recording_is_read(tmp_path, name, arguments, moment):
    assert probe(media.make(tmp_path / name, f"{SHORT} {arguments}")).recorded_at == moment


def test_the_date_is_written_without_its_time_zone(tmp_path):
    local = MOMENT.astimezone(timezone(timedelta(hours=5, minutes=45)))
    black = [np.zeros((16, 16, 3), np.uint8)] * 2
    write_mp4(tmp_path / "a.mp4", black, size=(16, 16), fps=Fraction(10), recorded_at=local)
    told = media.describe(tmp_path / "a.mp4")
    for part in (told["format"], *told["streams"]):
        assert part["tags"]["creation_time"] == "2021-07-04T10:20:30.000000Z"


@pytest.mark.parametrize("name", ["a.avi", "a.mkv"])
def test_tags_that_are_not_utf8_do_no_harm(tmp_path, name):
    path = media.make(tmp_path / name, f"{SHORT} {media.TONE} -metadata title=cafQ -metadata:s title=cafQ")
    path.write_bytes(path.read_bytes().replace(b"cafQ", b"caf\xe9"))
    assert probe(path).sound_tracks[0].label == "caf\ufffd"
    assert media.pitch_hz(media.sound(media.render(path))) == pytest.approx(440, abs=2)
