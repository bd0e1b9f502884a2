"""Telling a device's readings from subtitles."""

import pytest

from textlapse.core.transcript import Cue
from textlapse.text.cues import is_telemetry, tidy

TALK = ["First we chop the onions.", "Then fry them slowly in butter.", "Now the flour goes in."]
POSITIONS = [
    "FrameCnt: 1\n[iso: 100] [latitude: 51.50135] [longitude: -0.14189] [rel_alt: 1.300]",
    "HOME(-0.1418,51.5013) 2017.08.05 14:11:51\nGPS(-0.1419,51.5014,16) BAROMETER:1.9",
    "F/2.8, SS 320, ISO 100, EV 0, GPS (-0.1419, 51.5014, 19), D 2.1m, H 9.0m",
    "GPS(-0.14,51.50,16)",
    "D: 12m H: 30m 51.501350, -0.141890 11.4 V",
    "51,50135; -0,14189",
    "51°30'04.9\"N 0°08'30.8\"W 30 m",
    "N 51 30 04.9 W 0 08 30.8",
    "N51.501 W0.142 48 km/h",
    "$GPRMC,1235,A,5130.081,N,00008.513,W",
    "515013500 -1418900",
    "[colour_mode: default] [white_balance: automatic] [gimbal: following] [lat: 51.50] [lon: -0.14]",
]


def timed(texts, every_s):
    return tidy(Cue(every_s * n, every_s * (n + 1), text) for n, text in enumerate(texts))


@pytest.mark.parametrize(
    "texts",
    [
        ["85 ℃, 40 µm, 12 V"],
        [f"{80 + n} ℃, {40 + n} µm, 12 V" for n in range(30)],
        ["1,000 g flour", "2.5 W, 3.5 W", "0.125 mm, 0.250 mm", "12000 rpm or 15000 rpm"],
        ["180° 20 min, 200° 10 min", "12 x 12 = 144", "Pi is 3.14159"],
        [*TALK, "The palace is at 51.50135, -0.14189.", *TALK],
        [*TALK, "Set the ISO to 100 and turn on the GPS."],
    ],
)
def test_subtitles_with_numbers_are_not_readings(texts):
    assert not is_telemetry(timed(texts, 3))


def test_captions_of_one_word_each_are_not_readings():
    assert not is_telemetry(timed(" ".join(TALK).split(), 0.3))


@pytest.mark.parametrize("reading", POSITIONS)
@pytest.mark.parametrize(("count", "every_s"), [(1, 1), (3, 5), (90, 1 / 30)])
def test_a_position_never_passes(reading, count, every_s):
    assert is_telemetry(timed([f"{reading} {n}" for n in range(count)], every_s))


def test_a_position_that_comes_late_does_not_pass():
    waiting = [f"Waiting for the satellites, attempt {n}" for n in range(20)]
    assert is_telemetry(timed([*waiting, "51.50135, -0.14189"], 1))


@pytest.mark.parametrize(
    "texts",
    [
        ["F/2.8, SS 320, ISO 100, EV 0"] * 20,
        [f"2024-05-01 10:00:0{n}" for n in range(3)],
        [f"ch:1 time:{n} bat:16.5V delay:27ms 25.4Mbps" for n in range(20)],
        [f"30U XC 9{n:04} 09315" for n in range(20)],
    ],
)
def test_other_readings_do_not_pass(texts):
    assert is_telemetry(timed(texts, 1))
