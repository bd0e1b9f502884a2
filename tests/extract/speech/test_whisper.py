"""Whisper itself, on sentences from the espeak-ng synthesiser."""

import shutil
import subprocess

import numpy as np
import pytest

import textlapse
from tests import media
from textlapse.core.transcript import Cue
from textlapse.extract.speech import listening, whisper
from textlapse.video import probe_recording

pytestmark = pytest.mark.model

PICTURE = "-f lavfi -i testsrc2=s=64x48:r=2:d={}"
TUNE = "0.2*sin(2*PI*220*2^(mod(floor(4*t)*5,12)/12)*t)*exp(-5*mod(t,0.25))+0.1*sin(2*PI*110*t)"


@pytest.fixture(scope="module")
def narrated(tmp_path_factory):
    """A sentence at 3 s and another at 11 s, of 16."""
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    folder = tmp_path_factory.mktemp("narrated")
    for name, sentence in {"a": "Pour the water into the glass.", "b": "Now open the window."}.items():
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", folder / name, sentence], check=True)
    mix = "[1]adelay=3000[a];[2]adelay=11000[b];[a][b]amix=normalize=0"
    arguments = f"{PICTURE.format(16)} -i {{}} -i {{}} -filter_complex {mix}"
    return media.make(folder / "narrated.mp4", arguments, folder / "a", folder / "b")


def test_speech_is_heard_once_timed_and_kept_whole_by_a_skim(narrated, monkeypatch):
    plan = textlapse.plan(narrated, text="Open the window.", length=2, style="skim", speech=True)
    assert "water" in plan.subtitles[0].text
    assert "window" in plan.subtitles[-1].text
    assert [cue.start for cue in plan.subtitles] == pytest.approx([3, 11], abs=0.4)
    assert 10 < plan.segments[0].start < 12

    monkeypatch.setattr(whisper, "hear", None)
    words = listening.transcribe(probe_recording([narrated, narrated])).words
    assert words[len(words) // 2].start == pytest.approx(words[0].start + 16, abs=0.01)
    cuts_s = [cut_s for segment in plan.segments for cut_s in (segment.start, segment.end)]
    assert not any(word.start + 1e-3 < cut_s < word.end - 1e-3 for word in words for cut_s in cuts_s)


def test_a_block_does_not_end_inside_a_sentence(narrated, monkeypatch):
    monkeypatch.setattr(whisper, "_BLOCK_S", 12)
    monkeypatch.setattr(whisper, "_LULL_WITHIN_S", 3)
    last = listening.transcribe(probe_recording([narrated])).lines[-1]
    assert "open the window" in last.text.lower()
    assert last.start == pytest.approx(11, abs=0.4)


def test_minutes_of_unbroken_talk_are_heard_whole_and_in_order(tmp_path, narrated, monkeypatch):
    things = ("water", "window", "table", "garden", "morning", "kitchen", "camera", "paper")
    verbs = ("Now look at the", "Please tell me about the", "We often think of the", "Nobody likes the")
    script = [f"{verb} {thing}." for verb in verbs for thing in things]
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "140", "-w", tmp_path / "a", " ".join(script)], check=True
    )
    video = media.make(tmp_path / "talk.mp4", f"{PICTURE.format(90)} -i {{}} -shortest", tmp_path / "a")
    monkeypatch.setattr(whisper, "_BLOCK_S", 40)
    words = listening.transcribe(probe_recording([video])).words
    assert sum(word.text.strip(" .,").lower() in things for word in words) >= 0.85 * len(script)
    gaps_s = np.diff([word.start for word in words])
    assert gaps_s.min() > 0
    assert gaps_s.max() < 3


@pytest.mark.parametrize(
    "sound", ["anullsrc=d=12", "anoisesrc=d=12:c=pink:seed=1", f"aevalsrc='{TUNE}':d=12", ""]
)
def test_no_words_are_invented(tmp_path, sound, caplog):
    video = media.make(tmp_path / "in.mp4", PICTURE.format(12) + f' -f lavfi -i "{sound}"' * bool(sound))
    assert listening.transcribe(probe_recording([video])).words == ()
    assert "No speech was heard" in caplog.text


def test_lines_end_with_a_sentence_a_pause_or_a_full_line():
    texts = [" Yes.", " And", " then", *[" onions"] * 12]
    starts_s = np.arange(len(texts)) * 0.3 + 2 * (np.arange(len(texts)) > 2)
    lines = whisper.as_transcript(
        [Cue(at, at + 0.3, text) for at, text in zip(starts_s, texts, strict=True)]
    ).lines
    assert [line.text for line in lines] == ["Yes.", "And then", " ".join(["onions"] * 11), "onions"]


@pytest.mark.parametrize(
    ("first", "choice", "told"), [("1:a", None, True), ("1:a", "all", False), ("0:a", None, False)]
)
def test_speech_is_heard_on_the_track_that_has_it(narrated, tmp_path, caplog, first, choice, told):
    inputs = f"-i {{}} -f lavfi -i \"aevalsrc='0.3*({TUNE})':d=16\" -map 0:v -map {first} -map 0:a"
    tags = "-disposition:a:0 default -disposition:a:1 0 -metadata:s:a:1 title=Mic"
    video = media.make(tmp_path / "game.mkv", f"{inputs} {tags} -c:v copy", narrated)
    assert "window" in listening.transcribe(probe_recording([video]), choice).lines[-1].text
    assert ("The speech is on track 2 'Mic'" in caplog.text) == told
