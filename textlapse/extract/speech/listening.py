"""Which videos and tracks are transcribed: all when that is asked for, and otherwise those with talk."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import compress
from operator import attrgetter

import numpy as np

from textlapse import progress
from textlapse.core.terminal import listed
from textlapse.core.transcript import Cue, Transcript
from textlapse.errors import TextlapseError
from textlapse.extract.speech import talk, whisper
from textlapse.extract.speech.cues import joined
from textlapse.extract.speech.tracks import RATE, Read, heard
from textlapse.video import Source
from textlapse.video.sound import AudioTracks, chosen_tracks, name_tracks
from textlapse.video.source import SoundTrack

log = logging.getLogger(__name__)

Tracks = tuple[SoundTrack, ...]

# Another track needs this many times the voice of the one that a player picks, to be heard in its place.
_PLAYED_WEIGHT = 2
# The language is judged in this many parts of a long talk, since one may open with a song or a greeting.
_LANGUAGE_PARTS = 3
# Whisper can take English with an accent for the speaker's own language, so less than half will do.
_LEAST_ENGLISH = 0.1
_LANGUAGE = replace(
    whisper.EXTRACTOR,
    name="spoken-language",
    settings={**whisper.EXTRACTOR.settings, "voice": talk.EXTRACTOR.version},
)
_ENGLISH_WORDS = replace(whisper.EXTRACTOR, settings={**whisper.EXTRACTOR.settings, "language": "en"})


def transcribe(recording: Sequence[Source], audio_track: AudioTracks = None) -> Transcript:
    """All that is said in the recording, in any language, from the cache if it is there."""
    chosen = {source: _spoken_tracks(source, audio_track) for source in recording}
    _tell_of_unplayed(chosen, audio_track)
    by_file = [heard(source, chosen[source], whisper.EXTRACTOR, whisper.hear) for source in recording]
    if silent := [source.path for source, words in zip(recording, by_file, strict=True) if not words]:
        log.warning("No speech was heard in %s.", listed(silent))
    return whisper.as_transcript(joined(recording, by_file))


def find_talk(videos: Sequence[Source], audio_track: AudioTracks = None) -> dict[Source, Tracks]:
    """The videos that have talk, and the tracks that it is on. This is quick, and needs no download."""

    def tracks_with_talk(source: Source) -> Tracks:
        tracks = _spoken_tracks(source, audio_track)
        return tracks if talk.talk(source, tracks) else ()

    found = progress.mapped("Voices", tracks_with_talk, videos)
    return {source: tracks for source, tracks in zip(videos, found, strict=True) if tracks}


def unsubtitled(
    recording: Sequence[Source], durations_s: Sequence[float], subtitles: Sequence[Cue]
) -> list[Source]:
    """The videos in which none of the recording's subtitles fall."""
    subtitled = set(_video_numbers(subtitles, durations_s))
    return [source for number, source in enumerate(recording) if number not in subtitled]


def completed(cues: Sequence[Cue], spare: Sequence[Cue], durations_s: Sequence[float]) -> tuple[Cue, ...]:
    """The cues and, in the videos where there are none, the spare ones."""
    covered = set(_video_numbers(cues, durations_s))
    added = compress(spare, (number not in covered for number in _video_numbers(spare, durations_s)))
    return tuple(sorted([*cues, *added], key=attrgetter("start")))


def _video_numbers(cues: Sequence[Cue], durations_s: Sequence[float]) -> list[int]:
    return list(np.searchsorted(np.cumsum(durations_s), [(cue.start + cue.end) / 2 for cue in cues]))


def overhear(
    recording: Sequence[Source],
    talking: dict[Source, Tracks],
    subtitles: Sequence[Cue],
    audio_track: AudioTracks = None,
) -> Transcript:
    """The subtitles, and what is said in English in the videos that `find_talk` gave."""
    from textlapse.extract.speech import sentence_encoder

    log.info("Listening to the talk in %s. --no-speech declines.", listed([video.path for video in talking]))
    languages = progress.mapped("Language", lambda video: _language(video, talking[video]), list(talking))
    english = {video: talking[video] for video, code in zip(talking, languages, strict=True) if code == "en"}
    if foreign := [video.path for video in talking if video not in english]:
        log.warning(
            "The talk in %s is not in English, so the steps are matched against the picture there. "
            "--speech transcribes it all the same.",
            listed(foreign),
        )
    if not english:
        return Transcript(tuple(subtitles))
    _tell_of_unplayed(english, audio_track)
    with _declinable():
        sentence_encoder.MODEL.files("tokenizer.json")  # The words are of no use without it.
    by_file = [heard(video, english.get(video, ()), _ENGLISH_WORDS, _hear_english) for video in recording]
    said = whisper.as_transcript(joined(recording, by_file))
    # A subtitle stands among the words as one, so that no cut falls inside it.
    lines, words = (sorted([*cues, *subtitles], key=attrgetter("start")) for cues in (said.lines, said.words))
    return Transcript(tuple(lines), tuple(words))


@contextmanager
def _declinable() -> Iterator[None]:
    """Around fetching a model that the user did not ask for."""
    try:
        yield
    except TextlapseError as error:
        raise type(error)(f"{error} Or add --no-speech, to go on without listening.") from error


def _hear_english(read: Read, length: int) -> Iterator[Cue]:
    with _declinable():
        whisper.load()
    return whisper.hear(read, length, "en")


def _language(source: Source, tracks: Tracks) -> str:
    """The code of English if any part of the talk may be in it, or else of the likeliest language."""
    judge = partial(_judge_parts, talk.talk(source, tracks))
    return heard(source, tracks, _LANGUAGE, judge)[-1].text


def _judge_parts(phrases: Sequence[Cue], read: Read, length: int) -> Iterator[Cue]:
    """A cue with a language's code for each part of the talk, up to the first in English."""
    with _declinable():
        whisper.load()
    starts_s = np.concatenate([np.arange(phrase.start, phrase.end) for phrase in phrases])
    count = int(np.clip(len(starts_s) // whisper.WINDOW_S, 1, _LANGUAGE_PARTS))
    for part in np.array_split(starts_s, count):
        window = part[: whisper.WINDOW_S]
        found = whisper.languages(np.concatenate([read(round(at_s * RATE), RATE) for at_s in window]))
        code = "en" if found["en"] >= _LEAST_ENGLISH else max(found, key=found.__getitem__)
        yield Cue(window[0], window[-1] + 1, code)
        if code == "en":
            return


def _spoken_tracks(source: Source, audio_track: AudioTracks) -> Tracks:
    """Those chosen, or the one that a player picks unless another has far more voice, which a dub has not."""
    played = chosen_tracks(source, audio_track)
    if audio_track is not None or len(source.sound_tracks) < 2:
        return played

    def voiced_s(track: SoundTrack) -> float:
        return talk.seconds(talk.voices(source, [track])) * (_PLAYED_WEIGHT if track in played else 1)

    return (max(*played, *(track for track in source.sound_tracks if track not in played), key=voiced_s),)


def _tell_of_unplayed(chosen: dict[Source, Tracks], audio_track: AudioTracks) -> None:
    if unplayed := [
        f"{name_tracks(source, tracks)} of {source.path}"
        for source, tracks in chosen.items()
        if tracks != chosen_tracks(source, audio_track)
    ]:
        log.warning(
            "The speech is on %s, which a player does not pick. --audio-track all mixes it into the result.",
            listed(unplayed),
        )
