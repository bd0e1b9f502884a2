"""Placing the steps of a text: which are found, whether in the right place, and how honest that is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from features.evaluate import methods
from features.evaluate.measures import following, placing
from features.evaluate.statistics import Measure
from features.evaluate.suites import Row, Run
from features.evaluate.suites import following as following_suite
from features.evaluate.trials import Trial, lone_subjects
from features.settings import Settings
from textlapse.core.arrays import Floats
from textlapse.core.relevance import Answer, Relevance
from textlapse.job import Job
from textlapse.pace import Target
from textlapse.score import clip, locate
from textlapse.score.locate.evidence import Evidence
from textlapse.text.lead_ins import without_lead_in

TITLE = "Placing steps"
BASELINE = "even+uniform"
NOTES = """\
The baseline spaces the steps evenly. A step is placed right if it is found and its middle lies in its own
labelled span. Wrongly found is for another recording's text: that of the seventh after it in the labels or,
among recordings that are alike, of each other one. "At 85" moves the threshold until 85% of their own steps
are found. Among candidates counts a candidate whose middle lies in the span. Confidence is the mean over the
steps that were found, and Right of found is what it should equal; Largest gap is their greatest difference in
a bin of confidence that holds a tenth of those steps or more. A lone subject is one noun over 20 clips: it is
absent if no caption names it, and clear if 60% of one clip's captions do. Only a benchmark marked "all
splits" has recordings that the scorer was fitted on. In a text that the product refuses, nothing is found."""
PUBLISHED = ""

_FOREIGN_AFTER = 7
_TALKS_EACH = 4
_OWN_FOUND = 0.85
_COLUMNS = [
    *("present", "found", "placed_right", "absent", "wrongly_found", "wrongly_found_at_85"),
    *("among_candidates", "answered", "confidence", "on_topic", "uniform", "ceiling", "slowed", "spans"),
    *(f"{name}_{number}" for name in ("answered", "excess") for number in placing.BINS),
]


def _share(name: str, label: str, whole: str, part: str = "") -> Measure:
    return Measure(name, label, lambda means: means[part or name] / means[whole])


MEASURES = [
    _share("placed_right", "Placed right %", "present"),
    *(each for each in following_suite.MEASURES if each.name in ("gap_closed", "steps_slowed")),
    _share("found", "Found %", "present"),
    _share("wrongly_found", "Wrongly found %", "absent"),
    _share("wrongly_found_at_85", "At 85 %", "absent"),
    _share("among_candidates", "Among candidates %", "present"),
    _share("confidence", "Confidence %", "answered"),
    _share("right_of_found", "Right of found %", "answered", "placed_right"),
    Measure("largest_gap", "Largest gap", placing.largest_gap),
]


class Alike(Settings, frozen=True):
    """Silent recordings that look so much alike that one's text could be taken for another's."""

    name: str
    videos: list[str]
    """Patterns for their names."""
    words: str
    """A pattern for narrated recordings of the same kind, whose words are put over those pictures."""


class Options(Settings, frozen=True):
    methods: list[str]
    speed: following_suite.Speed
    max_speed: following_suite.Speed
    layouts: list[str]
    alike: Alike


@dataclass(frozen=True)
class Case:
    name: str
    trials: Mapping[tuple[str, str], Sequence[Trial]]
    """By benchmark and video. Each sequence is summed into a row."""
    at_85: bool = False
    """The trials share one threshold."""


def cases(run: Run, options: Options) -> Iterator[Case]:
    """The recordings that are alike, each held-out recording, each programme, and each lone subject."""
    store, videos = run.store, run.store.videos()
    usable = videos[videos.layout.isin(options.layouts)].set_index("video")
    in_labels = store.table("spans").dropna(subset="sentence").video.drop_duplicates()
    own = {video: Trial.of(store, video) for video in in_labels if video in usable.index}
    held_out = [video for video in own if usable.split[video] in ("test", "all")]
    talks = [video for video in held_out if store.lines(video)]
    random = np.random.default_rng(run.seed)

    def under_talk(trial: Trial, count: int) -> list[Trial]:
        return [replace(trial, talk=str(talk)) for talk in random.choice(talks, count)] if talks else []

    kind = options.alike
    alike = [video for video in own if any(fnmatchcase(video, pattern) for pattern in kind.videos)]
    films = [video for video in alike if video in held_out]
    for benchmark, shown in {f"{kind.name} alike": films, f"{kind.name} alike, all splits": alike}.items():
        if shown and len(alike) > 1:
            texts = {v: [own[v], *(own[v].with_text_of(own[o]) for o in alike if o != v)] for v in shown}
            yield Case(benchmark, {(benchmark, video): each for video, each in texts.items()}, at_85=True)

    for dataset in dict.fromkeys(usable.dataset[held_out]):
        names = [video for video in held_out if usable.dataset[video] == dataset]
        for at, video in enumerate(names):
            other = names[(at + _FOREIGN_AFTER) % len(names)]
            pair = [own[video], *([own[video].with_text_of(own[other])] if other != video else [])]
            trials = {dataset: pair}
            if video not in talks:
                trials[f"{dataset} under other talk"] = under_talk(own[video], _TALKS_EACH)
            elif films and fnmatchcase(video, kind.words):
                swapped = [replace(trial, pictures=films[at % len(films)]) for trial in pair]
                trials[f"{dataset} over other pictures"] = swapped
            yield Case(video, {(benchmark, video): each for benchmark, each in trials.items()})

    for case in following_suite.labelled_cases(run, {"programmes": options.speed}):
        trial = Trial(case.videos, case.sentences, described=case.described)
        trials = {"programmes": [trial], "programmes under other talk": under_talk(trial, 1)}
        yield Case(case.name, {(benchmark, case.name): each for benchmark, each in trials.items()})

    clips = videos[videos.video.isin(store.table("captions").video)]
    clips = clips.query("layout == 'msrvtt' and split == 'test'")
    for noun, lone in lone_subjects(store, sorted(clips.video), run.seed):
        yield Case(noun, {("lone subject", noun): lone})


def measure(case: Case, run: Run, options: Options) -> list[Row]:
    """A row for each benchmark, video and method."""
    sums: dict[tuple[str, str, str], dict[str, float]] = {}
    for (benchmark, video), trials in case.trials.items():
        measured = [_counts(trial, run, options) for trial in trials]
        for method in measured[0] if measured else ():
            table = pd.DataFrame([each[method] for each in measured], columns=_COLUMNS, dtype=float)
            sums[benchmark, video, method] = dict(table.sum(min_count=1))
    if case.at_85:
        wrongly = _wrongly_found_at_85(case, run)
        for (benchmark, video, method), row in sums.items():
            if method.startswith("clip+"):
                row["wrongly_found_at_85"] = wrongly[benchmark, video]
    return [{"benchmark": key[0], "video": key[1], "method": key[2], **row} for key, row in sums.items()]


def _counts(trial: Trial, run: Run, options: Options) -> dict[str, dict[str, float]]:
    given = trial.job(run.store, run.device)
    duration_s, labelled = given.duration_s, trial.labelled(given)
    target = Target.resolve(duration_s, speed=options.speed, max_speed=options.max_speed)
    rows = {}
    for name in dict.fromkeys([BASELINE, *options.methods]):
        if job := methods.with_method(given, name):
            refused = name != BASELINE and not trial.steps()
            plan = methods.plan(job, target, _nothing_found(job) if refused else None)
            # Some baselines place no steps.
            rows[name] = placing.counts(plan, labelled) if len(plan.steps) == len(labelled) else {}
            if spans := [span for own in labelled for span in own]:
                rows[name] |= vars(following.measure(plan, spans, duration_s, target.max_speed))
    return rows


def _nothing_found(job: Job) -> Relevance:
    answers = (Answer(0.0, ()),) * len(job.steps)
    return replace(Relevance.even(job.duration_s), steps=job.steps, answers=answers)


def _wrongly_found_at_85(case: Case, run: Run) -> dict[tuple[str, str], float]:
    """Each video's own text is its first trial."""
    presences = {key: [_presence(trial, run) for trial in trials] for key, trials in case.trials.items()}
    threshold = placing.threshold_for(np.concatenate([each[0] for each in presences.values()]), _OWN_FOUND)
    return {key: float(np.sum(np.concatenate(each[1:]) >= threshold)) for key, each in presences.items()}


def _presence(trial: Trial, run: Run) -> Floats:
    """By step, the probability that the default scorer's threshold is applied to."""
    job = trial.job(run.store, run.device)
    model, steps = clip.model_of(job), list(map(without_lead_in, job.steps))
    pictures = clip.pictures_of(job.embeddings, clip.embed_steps(steps, job.device), job.device)
    evidence = Evidence(steps, pictures, clip.speech_of(steps, job.transcript.lines))
    return locate.presences(evidence, locate.align(evidence, model.moment), model.moment, model.presence)
