"""Measure what speech adds to following a text. The narration is synthetic.

python -m benchmarks.narration ROOT [--train] [--one-view | --other-views] [NAME=VALUE,NAME=VALUE ...]

ROOT is the folder of params.yaml, after a run of the pipeline on data that includes MSR-VTT. espeak-ng
narrates the `similar` test programmes and Whisper hears it. Each clip's narration is made and heard once.
With --train the programmes are look-alike `train` clips, and the narration is taken as written. With
--one-view the picture is a looped Charades video, and with --other-views it is 20 other clips: neither shows
the text. Each further argument is a variant of the settings in score/locate/speech.py, and gets a table
of its own.
"""

import argparse
import subprocess
from collections.abc import Callable
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.signal import resample_poly

from features.evaluate.measures.following import Following, gap_closed, measure
from features.store import Store
from textlapse.core.plan import Plan
from textlapse.core.transcript import Cue, within
from textlapse.extract.embeddings import Embeddings
from textlapse.extract.speech.whisper import RATE, Mono, as_transcript, hear
from textlapse.pace import Target, fastforward
from textlapse.score import clip
from textlapse.score.locate import speech

SPEED, MAX_SPEED = 12, 25
TRAINING_PROGRAMMES = 150
TAKES = 8
"""The test programmes are few, so each is narrated this often, with new timings and off-topic places."""
WRITTEN_S = 3.5
"""How long a sentence is taken to last when it is not synthesised."""


class Programme(NamedTuple):
    videos: list[str]
    steps: list[str]
    described: list[int]
    """The place of each step's clip."""


def testing_programmes(store: Store) -> list[Programme]:
    rows = store.table("programmes").query("kind == 'similar'")
    return [Programme(*map(list, row)) for row in zip(rows.videos, rows.sentences, rows.clips, strict=True)]


def training_programmes(store: Store, names: list[str], random: np.random.Generator) -> list[Programme]:
    means = np.stack([store.embeddings(name).vectors.mean(axis=0) for name in names])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    made = []
    for centre in random.choice(means, TRAINING_PROGRAMMES):
        videos = [names[n] for n in random.permutation(np.argsort(-means @ centre)[:30])[:20]]
        places = sorted(random.permutation(20)[:10])
        made.append(Programme(videos, [random.choice(captions(store, videos[n])) for n in places], places))
    return made


def captions(store: Store, video: str) -> list[str]:
    return store.rows("captions", video).sentence.tolist()


@cache
def spoken(sentence: str) -> Mono:
    command = ["espeak-ng", "-v", "en-us", "--stdout", "--stdin"]
    wave = subprocess.run(command, input=sentence.encode(), capture_output=True, check=True).stdout
    rate = int.from_bytes(wave[24:28], "little")
    return resample_poly(np.frombuffer(wave[44:], np.int16) / 2**15, RATE, rate).astype(np.float32)


def music(length: int, random: np.random.Generator) -> Mono:
    """A plucked tune over chords and a drum."""
    time_s = np.arange(RATE // 4) / RATE
    beats = []
    for beat in range(length // len(time_s) + 1):
        pitches_hz = 110 * 2 ** ((random.choice([0, 3, 5, 7, 10], 3) + np.array([0, 12, 24])) / 12)
        tones = sum(np.sin(2 * np.pi * n * hz * time_s) / n for hz in pitches_hz for n in (1, 2, 3))
        drum = random.normal(size=len(time_s)) * np.exp(-40 * time_s) * (beat % 2)
        beats.append(0.06 * (tones * np.exp(-6 * time_s) + drum))
    return np.concatenate(beats)[:length].astype(np.float32)


def heard(sounds: list[Mono]) -> list[list[Cue]]:
    """The words of each sound. They are heard as one reel, since Whisper's cost is by the half minute."""
    gap = np.zeros(RATE, np.float32)
    reel = np.concatenate([part for sound in sounds for part in (gap, sound, gap)])
    words = list(hear(lambda start, count: reel[start : start + count], len(reel)))
    edges_s = np.cumsum([0, *(len(sound) / RATE + 2 for sound in sounds)])
    owners = np.searchsorted(edges_s, [(word.start + word.end) / 2 for word in words]) - 1
    own: list[list[Cue]] = [[] for _ in sounds]
    for word, owner in zip(words, owners, strict=True):
        own[owner].append(
            replace(word, start=word.start - edges_s[owner] - 1, end=word.end - edges_s[owner] - 1)
        )
    return own


def narrations(
    store: Store,
    programmes: list[Programme],
    others: list[str],
    random: np.random.Generator,
    synthesise: bool,
) -> dict[str, Callable[[str], list[Cue]]]:
    """For each condition, a function from a clip to its words."""
    videos = sorted({video for programme in programmes for video in programme.videos})
    steps = {step for programme in programmes for step in programme.steps}
    own = {
        v: random.choice([c for c in captions(store, v) if c not in steps] or ["and so on"]) for v in videos
    }
    stray = {v: random.choice(captions(store, random.choice([o for o in others if o != v]))) for v in videos}
    durations_s = {video: store.embeddings(video).duration_s for video in videos}

    said = sorted({*own.values(), *stray.values()})
    if synthesise:
        words = dict(zip(said, heard([spoken(sentence) for sentence in said]), strict=True))
    else:
        words = {sentence: [Cue(0, WRITTEN_S, f"{sentence}.")] for sentence in said}

    def placed(video: str, *sentences: str) -> list[Cue]:
        """The sentences in a random order, at random times in the clip."""
        lengths_s = [len(spoken(s)) / RATE if synthesise else WRITTEN_S for s in sentences]
        waits_s = np.sort(random.uniform(0, max(durations_s[video] - sum(lengths_s), 0), len(sentences)))
        cues, taken_s = [], 0.0
        for wait_s, n in zip(waits_s, random.permutation(len(sentences)), strict=True):
            cues += within(words[sentences[n]], lengths_s[n], wait_s + taken_s)
            taken_s += lengths_s[n]
        return cues

    conditions: dict[str, Callable[[str], list[Cue]]] = {
        "Every clip described; a third of the sentences off topic": (
            lambda v: placed(v, own[v], *[stray[v]] * (random.random() < 1 / 2))
        ),
        "A third of the clips with an off-topic sentence instead": (
            lambda v: placed(v, stray[v] if random.random() < 1 / 3 else own[v])
        ),
        "Irrelevant narration": lambda v: placed(v, stray[v]),
    }
    if synthesise:
        tunes = heard([music(round(durations_s[video] * RATE), random) for video in videos])
        print(f"{len(said)} sentences heard; {sum(map(len, tunes))} words heard in {len(videos)} tunes.")
        conditions["Music"] = dict(zip(videos, tunes, strict=True)).__getitem__
    return conditions


def results(
    store: Store,
    programme: Programme,
    conditions: dict[str, Callable[[str], list[Cue]]],
    variants: list[speech.SpeechSettings],
    view: list[str],
    take_count: int,
) -> list[list[Following]]:
    """By variant, the picture alone and then each condition."""
    parts = [store.embeddings(video) for video in programme.videos]
    whole = Embeddings.join(parts)
    if view:
        seen = np.concatenate([store.embeddings(video).vectors for video in view])
        whole = replace(whole, vectors=np.resize(np.concatenate([seen, seen[::-1]]), whole.vectors.shape))
    edges_s = np.cumsum([0.0, *(part.duration_s for part in parts)])
    vectors, neutral = clip.embed_steps(programme.steps), clip.neutral_vectors()

    def following(spoken: speech.Spoken | None, settings: speech.SpeechSettings) -> Following:
        relevance = clip.match_vectors(
            whole, programme.steps, vectors, neutral, spoken=spoken, speech_settings=settings
        )
        target = Target.resolve(whole.duration_s, speed=SPEED, max_speed=MAX_SPEED)
        spans = [(edges_s[place], edges_s[place + 1]) for place in programme.described]
        return measure(Plan((), fastforward.pace(relevance, target)), spans, whole.duration_s, MAX_SPEED)

    def compared(words_of: Callable[[str], list[Cue]]) -> speech.Spoken | None:
        timed = zip(programme.videos, parts, edges_s, strict=False)
        words = [w for video, part, at_s in timed for w in within(words_of(video), part.duration_s, at_s)]
        return speech.compare(programme.steps, as_transcript(words).lines)

    def mean(rows: list[Following]) -> Following:
        return Following(*np.mean([astuple(row) for row in rows], axis=0))

    takes = [[None], *([compared(words_of) for _ in range(take_count)] for words_of in conditions.values())]
    return [[mean([following(take, settings) for take in each]) for each in takes] for settings in variants]


def print_table(names: list[str], rows: list[list[Following]], random: np.random.Generator) -> None:
    print(
        f"| {len(rows)} programmes | Gap closed % | Change | 95% interval | Steps slowed % |\n{'|---' * 5}|"
    )
    columns = list(zip(*rows, strict=True))
    draws = random.integers(len(rows), size=(1000, len(rows)))
    resampled = np.array([[gap_closed([column[n] for n in draw]) for draw in draws] for column in columns])
    for name, column, again in zip(names, columns, resampled, strict=True):
        low, high = 100 * np.quantile(again - resampled[0], [0.025, 0.975])
        gap, change = 100 * gap_closed(column), 100 * (gap_closed(column) - gap_closed(columns[0]))
        slowed = 100 * sum(row.slowed for row in column) / sum(row.spans for row in column)
        print(f"| {name} | {gap:.1f} | {change:+.1f} | {low:+.1f} to {high:+.1f} | {slowed:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--one-view", action="store_true")
    parser.add_argument("--other-views", action="store_true")
    parser.add_argument("variants", nargs="*")
    options = parser.parse_intermixed_args()
    store, random = Store(options.root), np.random.default_rng(0)
    train = store.videos().query("split == 'train' and layout == 'msrvtt'").video.tolist()
    programmes = training_programmes(store, train, random) if options.train else testing_programmes(store)
    conditions = narrations(store, programmes, train, random, synthesise=not options.train)
    changes = [dict(part.split("=") for part in variant.split(",")) for variant in options.variants]
    variants = [
        speech.SpeechSettings(**{name: float(v) for name, v in change.items()}) for change in [{}, *changes]
    ]
    split = "train" if options.train else "test"
    views = store.videos().query(f"split == '{split}' and layout == 'charades_sta'").video.tolist()
    takes = 1 if options.train else TAKES

    def view(number: int) -> list[str]:
        if options.other_views:
            return list(random.permutation(sorted({*train} - {*programmes[number].videos}))[:20])
        return [views[number]] if options.one_view else []

    rows = [
        results(store, programme, conditions, variants, view(number), takes)
        for number, programme in enumerate(programmes)
    ]
    for number, name in enumerate(["defaults", *options.variants]):
        print(f"\nSettings: {name}\n")
        print_table(["The picture alone", *conditions], [row[number] for row in rows], random)


if __name__ == "__main__":
    main()
