import numpy as np
import pytest

from tests import media
from textlapse.core.plan import Plan, Segment


@pytest.fixture(scope="module")
def tone(tmp_path_factory):
    return media.numbered(tmp_path_factory.mktemp("tone") / "a.mp4", "-f lavfi -i sine=d=12", seconds=12)


@pytest.mark.parametrize("speed", [0.5, 1, 1.2, 2])
def test_pitch_and_level_are_kept(tone, speed):
    samples = media.part(media.sound(media.render(tone, [(1, 1 + speed, speed)])), 0.1, 0.9)
    assert media.pitch_hz(samples) == pytest.approx(440, abs=1)
    assert [media.loudness(piece) for piece in np.split(samples, 40)] == pytest.approx([0.088] * 40, rel=0.06)


def test_fast_parts_are_silent_and_nothing_clicks(tone):
    segments = [(0, 1, 1), (1, 6, 10), (6, 7, 2), (8.0011, 9, 1), (9, 9.05, 30), (9.05, 9.5, 1.5)]
    samples = media.sound(media.render(tone, segments))
    assert media.loudness(media.part(samples, 1.05, 1.45)) < 1e-4
    assert media.loudness(media.part(samples, 1.65, 1.95)) > 0.08
    # The tone itself moves by 0.0072 a sample at most.
    assert np.abs(np.diff(samples, prepend=0, append=0)).max() < 0.009


def test_sound_stays_in_step_through_hundreds_of_changes_of_speed(tmp_path):
    path = media.numbered(tmp_path / "a.mp4", f"{media.beeps(30)} -preset ultrafast", seconds=30)
    edges_s = np.linspace(10, 30, 401)
    speeds = 1.4 + 0.6 * np.sin(edges_s[1:]) * np.random.default_rng(0).uniform(0.5, 1, 400)
    segments = [(0, 10, 40), *zip(edges_s, edges_s[1:], speeds, strict=False)]
    plan = Plan((path,), tuple(Segment(*segment) for segment in segments))
    heard_s = media.onsets_s(media.sound(media.render(path, segments)))
    assert heard_s == pytest.approx(plan.output_time(np.arange(10.5, 30)), abs=0.025)


def test_sound_fades_out_and_in_at_a_cut(tmp_path):
    sound = media.sound(media.render(media.make(tmp_path / "a.mp4"), [(0, 1, 1), (2, 3, 1)]))
    before, at_cut, after = (
        media.loudness(media.part(sound, at_s, at_s + 0.03)) for at_s in (0.8, 0.985, 1.2)
    )
    assert at_cut < 0.1 * min(before, after)
    assert min(before, after) > 0.05
