"""What a run hears when nobody asked, on talk from the espeak-ng synthesiser."""

import logging
import shutil
import subprocess

import av
import pytest

import textlapse
from tests import media
from tests.extract.speech.test_whisper import PICTURE, TUNE
from textlapse import methods
from textlapse.errors import DownloadError
from textlapse.extract import models
from textlapse.extract.speech import listening, sentence_encoder, talk, whisper
from textlapse.job import Job
from textlapse.video import probe, probe_recording

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")

STEP = "Open the window."
SUBTITLE = "1\n00:00:02,000 --> 00:00:05,000\nStir the soup with a spoon.\n"


def spoken(path, sentences, voice="en-us", seconds=20):
    """A video in which each sentence starts at the second that is its key."""
    sounds = [path.with_suffix(f".{at_s}.wav") for at_s in sentences]
    for sound, sentence in zip(sounds, sentences.values(), strict=True):
        subprocess.run(["espeak-ng", "-v", voice, "-s", "150", "-w", sound, sentence], check=True)
    delays = "".join(f"[{n}]adelay={1000 * at_s:.0f}[d{n}];" for n, at_s in enumerate(sentences, 1))
    mix = "".join(f"[d{n + 1}]" for n in range(len(sounds))) + f"amix={len(sounds)}:normalize=0"
    arguments = f"{PICTURE.format(seconds)}{' -i {}' * len(sounds)} -filter_complex {delays}{mix}"
    return media.make(path, arguments, *sounds)


@pytest.fixture(scope="module")
def narrated(tmp_path_factory):
    sentences = {
        2: "First we pour the cold water into the tall glass on the table.",
        13: "Now open the window, and let the fresh air come into the room.",
    }
    return spoken(tmp_path_factory.mktemp("narrated") / "narrated.mp4", sentences)


def transcript(*videos, **request):
    return methods.settle(
        Job(probe_recording(videos), **{"steps": (STEP,), "speech": None} | request)
    ).transcript


@pytest.mark.model
def test_talk_places_a_step_and_is_written_nowhere(narrated, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    plan = textlapse.make(narrated, tmp_path / "short.mp4", text=STEP, length=8, report=True)
    assert "Listening to the talk in" in caplog.text
    assert "--no-speech" in caplog.text
    slowest = min(plan.segments, key=lambda segment: segment.speed)
    assert slowest.start < 17
    assert slowest.end > 13
    with av.open(tmp_path / "short.mp4") as container:
        assert not container.streams.subtitles

    # All three findings come from the cache now.
    monkeypatch.setattr(talk, "_search", None)
    monkeypatch.setattr(whisper, "load", None)
    assert "fresh air" in " ".join(line.text for line in transcript(narrated).lines)
    assert not textlapse.plan(narrated, tmp_path / "plan.json", text=STEP, length=8).subtitles
    for name in ("plan.json", "short.html"):
        assert "fresh air" not in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    "request_",
    [
        {"speech": False},
        {"use_subtitles": False},
        {"steps": (), "style": "skim"},
        {"concepts": {"window": 1.0}},
        {"scorer": "vdan-t"},
    ],
)
def test_no_sound_is_read_if_declined_or_of_no_use(narrated, monkeypatch, request_):
    monkeypatch.setattr(talk, "_search", None)
    assert transcript(narrated, **request_).lines == ()


@pytest.mark.model
def test_each_video_has_its_subtitles_or_is_heard(narrated, tmp_path):
    subtitled = shutil.copy(narrated, tmp_path / "subtitled.mp4")
    subtitled.with_suffix(".srt").write_text(SUBTITLE)
    said = transcript(narrated, subtitled, narrated)
    thirds = [" ".join(line.text for line in said.lines if line.start // 20 == n) for n in range(3)]
    assert "window" in thirds[0]
    assert thirds[1:] == ["Stir the soup with a spoon.", thirds[0]]
    assert (22, 25) in said.unbroken
    assert said.unbroken == sorted(said.unbroken)
    plan = textlapse.plan([narrated, subtitled], text=STEP, length=8)
    assert [cue.text for cue in plan.subtitles] == [thirds[1]]


@pytest.mark.parametrize("sound", ["anullsrc=d=20", "anoisesrc=d=20:c=brown", f"aevalsrc='{TUNE}':d=20", ""])
def test_other_sounds_are_not_talk(tmp_path, sound):
    video = media.make(tmp_path / "in.mp4", PICTURE.format(20) + f' -f lavfi -i "{sound}"' * bool(sound))
    assert listening.find_talk([probe(video)]) == {}


def test_stray_words_are_not_talk(tmp_path):
    words = {round(1.7 * n, 1): "Hello." for n in range(30)}
    source = probe(spoken(tmp_path / "in.mp4", words, seconds=52))
    assert talk.seconds(talk.voices(source, source.sound_tracks)) > 2
    assert listening.find_talk([source]) == {}


@pytest.mark.model
def test_a_search_that_finds_no_talk_imports_nothing_heavy(tmp_path, python):
    code = "import sys, textlapse; textlapse.plan(sys.argv[1], text='a cat', speed=2); print(*sys.modules)"
    loaded = set(python(code, media.make(tmp_path / "in.mp4")).stdout.split())
    assert not {"faster_whisper", "ctranslate2", "onnxruntime", "scipy.signal", "torch"} & loaded


@pytest.mark.model
def test_talk_in_another_language_is_not_transcribed(tmp_path, monkeypatch, caplog):
    sentence = "Ahora abrimos la ventana de la cocina, y luego ponemos el agua en la mesa para la cena."
    video = spoken(tmp_path / "in.mp4", {2: sentence, 11: sentence}, "es")
    monkeypatch.setattr(whisper, "hear", None)
    assert transcript(video).lines == ()
    assert "is not in English" in caplog.text


@pytest.mark.model
def test_english_after_an_opening_in_another_language_is_heard(narrated, tmp_path, monkeypatch):
    sentence = "Ahora abrimos la ventana de la cocina, y luego ponemos el agua en la mesa para la cena."
    opening = spoken(tmp_path / "opening.mp4", {2: sentence, 11: sentence}, "es")
    join = "-i {} -i {} -filter_complex [0:v][0:a][1:v][1:a]concat=v=1:a=1"
    source = probe(media.make(tmp_path / "in.mp4", join, opening, narrated))
    monkeypatch.setattr(whisper, "WINDOW_S", 5)
    assert listening._language(source, source.sound_tracks) == "en"


def test_talk_is_found_on_the_track_that_has_it(narrated, tmp_path):
    inputs = f"-i {{}} -f lavfi -i \"aevalsrc='{TUNE}':d=20\" -map 0:v -map 1:a -map 0:a -c:v copy"
    source = probe(media.make(tmp_path / "game.mkv", f"{inputs} -disposition:a:0 default", narrated))
    assert listening.find_talk([source]) == {source: source.sound_tracks[1:]}
    assert listening.find_talk([source], 1) == {}


@pytest.mark.parametrize("missing", [whisper.MODEL, sentence_encoder.MODEL], ids=["whisper", "minilm"])
@pytest.mark.model
def test_a_failed_download_names_the_way_on(narrated, monkeypatch, missing):
    def offline(repo, filename):
        raise DownloadError("No network.")

    is_whole = models.is_whole
    monkeypatch.setattr(models, "is_whole", lambda path: path.parent != missing.folder and is_whole(path))
    monkeypatch.setattr(models, "download", offline)
    whisper.load.cache_clear()
    with pytest.raises(DownloadError, match=r"No network\. .*--no-speech"):
        textlapse.plan(narrated, text=STEP, length=8)
    assert textlapse.plan(narrated, text=STEP, length=8, speech=False).length_s == pytest.approx(8)


@pytest.mark.model
def test_translated_subtitles_do_not_stop_it_listening(narrated, tmp_path):
    video = shutil.copy(narrated, tmp_path / "a.mp4")
    german = "Zuerst gießen wir das kalte Wasser in das hohe Glas, und dann öffnen wir das Fenster."
    (tmp_path / "a.de.srt").write_text(SUBTITLE.replace("Stir the soup with a spoon.", german), "utf-8")
    assert "fresh air" in " ".join(line.text for line in transcript(video).lines)
    assert [cue.text for cue in textlapse.plan(video, text=STEP, length=8).subtitles] == [german]


@pytest.mark.model
def test_a_transcription_and_subtitles_each_fill_in_for_the_other(narrated, tmp_path):
    silent = media.make(tmp_path / "a.mp4", PICTURE.format(8))
    silent.with_suffix(".srt").write_text(SUBTITLE)
    plan = textlapse.plan([silent, narrated], text=STEP, length=8, speech=True)
    for lines in (plan.subtitles, transcript(silent, narrated, speech=True).lines):
        assert lines[0].text == "Stir the soup with a spoon."
        assert "fresh air" in " ".join(line.text for line in lines)
