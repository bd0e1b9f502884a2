"""Each method against versions of itself that lack one part, or that are given another video's text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from features.evaluate import methods
from features.evaluate.measures.following import measure as measure_plan
from features.evaluate.suites import Row, Run, following
from features.evaluate.suites.following import Speed
from features.settings import Settings
from textlapse.pace import Target

TITLE = "Ablations of VDAN and the agent"
BASELINE = "whole"
NOTES = """\
The rows of each group are compared with the method that the group is named after. A mismatched text is that
of the next video of the benchmark. In a short take it keeps whatever comes from activity and from position,
since neither depends on the text being true."""
PUBLISHED = """\
Ramos et al. report that without the skip-aware vector the agent runs at 25x or never speeds up, that
without NRPE it changes speed timidly, and that MIFF in its place is worse on all three of their measures."""
MEASURES = [measure for measure in following.MEASURES if measure.name in ("gap_closed", "steps_slowed", "f1")]

MISMATCHED = "mismatched"


class Options(Settings, frozen=True):
    comparisons: dict[str, list[str]]
    """For a whole method, the methods to compare with it, or `mismatched`."""
    max_speed: Speed
    speeds: dict[str, Speed]


@dataclass(frozen=True)
class Case:
    name: str
    own: following.Case
    other_text: tuple[str, ...]


def cases(run: Run, options: Options) -> Iterator[Case]:
    """Each labelled case, with the next text of its benchmark that differs."""
    every = list(following.labelled_cases(run, options.speeds))
    for at, case in enumerate(every):
        others = (other for other in every[at + 1 :] + every[:at] if other.benchmark == case.benchmark)
        if other := next((other for other in others if other.sentences != case.sentences), None):
            yield Case(case.name, case, other.sentences)


def measure(case: Case, run: Run, options: Options) -> list[Row]:
    """A row for each whole method, and for each version that is compared with it."""
    given = case.own.job(run)
    misled = replace(given, steps=replace(case.own, sentences=case.other_text).job(run).steps)
    duration_s, spans = given.duration_s, case.own.labelled(given)
    target = Target.resolve(duration_s, speed=case.own.speed, max_speed=options.max_speed)
    rows: list[Row] = []
    for whole, lesser in options.comparisons.items():
        for label in [BASELINE, *lesser] if methods.with_method(given, whole) else []:
            name = whole if label in (BASELINE, MISMATCHED) else label
            if job := methods.with_method(misled if label == MISMATCHED else given, name):
                result = measure_plan(methods.plan(job, target), spans, duration_s, target.max_speed)
                names = {"benchmark": f"{case.own.benchmark}, {whole}", "method": label, "video": case.name}
                rows.append({**vars(result), **names})
    return rows
