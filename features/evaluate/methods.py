"""The product's scorers and styles, the papers' baselines beside them, and how params.yaml names a method.

A method is `SCORER+STYLE`, or a style alone if it needs no scorer. In place of a VDAN scorer stands the name
of a run: of the agent stage for the agent style, and otherwise of the vdan stage. A baseline is a module like
any scorer or style. It may also have `suits(job)`, which is false if the corpus had nothing to train it on.
"""

from dataclasses import replace
from importlib import import_module

from features.evaluate.stored import StoredJob, backbones_of
from features.train.topics import topics_file
from textlapse import methods
from textlapse.core.plan import Plan
from textlapse.core.relevance import Relevance
from textlapse.errors import InputError
from textlapse.pace import Target
from textlapse.pace.marks import Marks
from textlapse.score import vdan

SCORERS = methods.SCORERS | {
    "even": "features.evaluate.baselines.even",
    "faces": "features.evaluate.baselines.faces",
    "position": "features.evaluate.baselines.position",
}
STYLES = methods.STYLES | {
    "uniform": "features.evaluate.baselines.uniform",
    "miff": "features.evaluate.baselines.miff",
    "msh": "features.evaluate.baselines.msh",
    "ffnet": "features.evaluate.baselines.ffnet",
    "sas": "features.evaluate.baselines.sas",
    "sasv2": "features.evaluate.baselines.sas",
    "UNI": "features.evaluate.baselines.summaries",
    "IMP": "features.evaluate.baselines.summaries",
    "INT": "features.evaluate.baselines.summaries",
}


def with_method(job: StoredJob, name: str) -> StoredJob | None:
    """The job with a method's scorer, style and weights, unless it is untrained or cannot see the videos."""
    scorer, _, style = name.rpartition("+")
    if style not in STYLES or (style in methods.STYLES and not scorer):
        raise InputError(
            f"params.yaml: there is no method {name!r}. Write SCORER+STYLE, with a run or one of "
            f"{', '.join(SCORERS)}, and one of {', '.join(STYLES)}."
        )
    weights = topics_file(job.store) if scorer == "topics" else None
    job = replace(job, scorer=scorer or None, style=style, weights=weights)
    modules = [STYLES[style], *([SCORERS.get(scorer, vdan.__name__)] if scorer else [])]
    if not all(getattr(import_module(module), "suits", lambda job: True)(job) for module in modules):
        return None
    return _with_run(job, scorer) if style == "agent" or vdan.__name__ in modules else job


def score(job: StoredJob) -> Relevance:
    """What the job's scorer finds. Copies of the job that differ only in style share it."""
    known: dict[object, Relevance] = job.features.setdefault("relevances", {})
    if (key := (job.scorer, job.weights, job.steps)) not in known:
        known[key] = methods.score(job, SCORERS)
    return known[key]


def plan(job: StoredJob, target: Target, relevance: Relevance | None = None) -> Plan:
    """What a user with no marks would get. A `relevance` that is given stands in for the scorer's."""
    return methods.pace(job, relevance or score(job), target, Marks(job.duration_s, (), ()), STYLES)


def _with_run(job: StoredJob, run: str) -> StoredJob | None:
    from features.train.vdan.outputs import trained, weights_file

    stage = "agent" if job.style == "agent" else "vdan"
    if not trained(job.store, stage, run):
        return None
    weights = weights_file(job.store, stage, run)
    job = replace(job, scorer=job.store.metrics(stage)[run]["scorer"], weights=weights)
    return job if all(map(backbones_of(job).can_see, job.videos)) else None
