import pytest

from textlapse import InputError
from textlapse.core.times import format_time, parse_time


@pytest.mark.parametrize(
    "text", ["90", "90s", "90.0", "1:30", "01:30", "0:01:30", "1.5m", "1m30s", " 1 min 30 S "]
)
def test_ways_to_write_ninety_seconds(text):
    assert parse_time(text) == 90


@pytest.mark.parametrize(
    ("text", "seconds"), [("1h30", 5400), ("1 h 05", 3900), ("1h30s", 3630), ("1m30", 90)]
)
def test_a_bare_number_is_of_the_next_unit_down(text, seconds):
    assert parse_time(text) == seconds


@pytest.mark.parametrize("text", ["", "m", "1:3", "1:75", "1:75:00", "-5", "1,5m", "nan", "1e3", "soon"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="Write it like"):
        parse_time(text)


@pytest.mark.parametrize(
    ("seconds", "text"), [(0, "0:00"), (2.5, "0:02.5"), (59.97, "1:00"), (600, "10:00"), (3723, "1:02:03")]
)
def test_times_are_shown_as_they_can_be_typed(seconds, text):
    assert format_time(seconds) == text
    assert parse_time(text) == pytest.approx(seconds, abs=0.05)
