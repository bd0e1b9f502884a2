"""Steps against what is said, on the real models."""

import subprocess
import sys

import pytest

import textlapse
from tests import media
from textlapse.demo import PHOTOS, write_sample
from textlapse.errors import DownloadError
from textlapse.extract.speech import sentence_encoder

pytestmark = pytest.mark.model

STEPS = "Whisk the eggs with the sugar.\nMelt the butter in a pan.\nBake the cake for forty minutes."
TALK = {
    3: "Hello and welcome back to my channel.",
    14: "So first I beat the eggs and",
    17: "the sugar together until pale",
    30: "My neighbour got a new dog last week.",
    52: "Next the butter goes in the pan to melt.",
    70: "Please like and subscribe.",
    96: "The cake now bakes for about forty minutes.",
    110: "See you next time.",
}
GERMAN = dict.fromkeys([2, 12, 20], "Zuerst schneiden wir die Zwiebeln und braten sie dann in der Pfanne an.")


def subtitle(video, lines):
    def stamp(at_s):
        return f"00:{at_s // 60:02}:{at_s % 60:02},000"

    cues = (f"1\n{stamp(at_s)} --> {stamp(at_s + 3)}\n{text}\n\n" for at_s, text in lines.items())
    video.with_suffix(".srt").write_text("".join(cues))


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    video = tmp_path_factory.mktemp("shown") / "shown.mp4"
    write_sample(video, photos=["bricks", "cat", "grass"], seconds_each=8, size=(160, 90), fps=4)
    return video


def test_words_find_the_steps_that_a_fixed_view_does_not_show(tmp_path):
    video = media.make(tmp_path / "talk.mp4", "-f lavfi -i smptebars=s=64x48:r=0.5:d=120 -g 1")
    subtitle(video, TALK)
    assert not any(step.found for step in textlapse.plan(video, text=STEPS, speed=6, subtitles=False).steps)
    plan = textlapse.plan(video, text=STEPS, speed=6)
    for step, said_s in zip(plan.steps, (17, 53.5, 97.5), strict=True):
        [(start_s, end_s)] = step.spans
        assert said_s - 10 < start_s < said_s < end_s < said_s + 20


def test_words_find_the_steps_that_a_varied_picture_does_not_show(tmp_path):
    video = tmp_path / "talk.mp4"
    write_sample(video, photos=["bricks", "cat", "grass", "rocket"], seconds_each=30, size=(160, 90), fps=1)
    subtitle(video, TALK)
    for step, said_s in zip(textlapse.plan(video, text=STEPS, speed=6).steps, (17, 53.5, 97.5), strict=True):
        [(start_s, end_s)] = step.spans
        assert said_s - 10 < start_s < said_s < end_s < said_s + 20

    # One step that is only spoken, among others that are only shown.
    text = "\n".join([PHOTOS["bricks"].sentence, TALK[30], PHOTOS["rocket"].sentence])
    steps = textlapse.plan(video, text=text, speed=6).steps
    for step, at_s in zip(steps, (15, 31.5, 105), strict=True):
        assert any(start_s < at_s < end_s for start_s, end_s in step.spans)


def test_chatter_and_another_language_leave_the_picture_to_decide(shown, caplog):
    def plan():
        return textlapse.plan(shown, text=PHOTOS["cat"].sentence, speed=4)

    alone = plan()
    subtitle(shown, {2: TALK[3], 12: TALK[70], 20: TALK[110]})
    [span] = plan().steps[0].spans
    assert span == pytest.approx(alone.steps[0].spans[0], abs=1)
    subtitle(shown, GERMAN)
    assert plan().segments == alone.segments
    assert "in German" in caplog.text


def test_a_model_that_cannot_be_fetched_is_an_error_and_not_another_result(shown, monkeypatch):
    def offline():
        raise DownloadError("No network.")

    subtitle(shown, {2: PHOTOS["cat"].sentence})
    monkeypatch.setattr(sentence_encoder, "_load", offline)
    with pytest.raises(DownloadError, match="No network"):
        textlapse.plan(shown, text=PHOTOS["cat"].sentence, speed=4)


def test_a_video_without_subtitles_loads_nothing_for_speech(tmp_path):
    code = "import sys, textlapse; textlapse.plan(sys.argv[1], text='a cat', speed=2); print(*sys.modules)"
    video = media.make(tmp_path / "in.mp4")
    loaded = subprocess.run([sys.executable, "-c", code, video], capture_output=True, text=True, check=True)
    assert not {"faster_whisper", "chardet", "textlapse.extract.speech.sentence_encoder"} & set(
        loaded.stdout.split()
    )
