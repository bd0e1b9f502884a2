from fractions import Fraction

import numpy as np
import pytest

from tests import media
from textlapse.video import probe
from textlapse.video.timecode import Timecode, parse_timecode, read_timecode


@pytest.mark.parametrize(
    ("name", "fps", "label", "expected"),
    [
        ("a.mov", "30000/1001", "01:00:00;00", Timecode(107_892, True)),
        ("a.mov", "30000/1001", "01:00:00:00", Timecode(108_000)),
        ("a.mkv", "25", "00:00:02:03", Timecode(53)),
        ("a.mxf", "25", "10:00:00:10", Timecode(900_010)),
        ("a.mp4", "120", "00:00:01:100", Timecode(220)),
        ("a.mp4", "30", None, Timecode()),
    ],
)
def test_timecode_is_read_from_each_container(tmp_path, name, fps, label, expected):
    stamp = f"-timecode '{label}'" if label else ""
    video = media.make(tmp_path / name, f"-f lavfi -i testsrc2=s=64x48:r={fps}:d=0.4 {stamp}")
    assert read_timecode(probe(video)) == expected


def test_a_timecode_of_half_the_rate_counts_two_frames_for_each_of_its_own(tmp_path):
    stamped = media.make(tmp_path / "30.mov", "-f lavfi -i testsrc2=s=64x48:r=30:d=1 -timecode 01:00:00:20")
    inputs = f"-f lavfi -i testsrc2=s=64x48:r=60:d=1 -i {stamped}"
    video = media.make(tmp_path / "60.mov", f"{inputs} -map 0:v -map 1:d -c:d copy -map_metadata -1")
    assert read_timecode(probe(video)) == Timecode(3600 * 60 + 40)


@pytest.mark.parametrize("fps", [Fraction(30000, 1001), Fraction(60000, 1001)])
def test_drop_frame_counting_agrees_with_opentimelineio(fps):
    opentime = pytest.importorskip("opentimelineio.opentime")
    for frame in np.random.default_rng(0).integers(0, 2_500_000, 500).tolist():
        label = opentime.RationalTime(frame, float(fps)).to_timecode(float(fps), True)
        assert parse_timecode(label, fps) == Timecode(frame, True)


def test_a_tag_that_is_no_timecode_counts_as_none():
    assert parse_timecode("noon", Fraction(25)) == Timecode()
