"""The scorers and styles by name, and which of them a request gets.

A scorer is a module with `score(job) -> Relevance`. A style is a module with
`compose(job, relevance, target) -> tuple[Segment, ...]`. Where it differs from the usual, either declares
`TRAITS`, and either may have `check(job)`, which refuses what it can before any long work. A module is
imported only when chosen. The evaluation calls `score` and `pace` with these tables plus its baselines.
"""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textlapse.errors import InputError
from textlapse.score.traits import ScorerTraits

if TYPE_CHECKING:
    from textlapse.core.plan import Plan
    from textlapse.core.relevance import Relevance
    from textlapse.job import Job
    from textlapse.pace import Target
    from textlapse.pace.marks import Marks
    from textlapse.pace.traits import Traits

log = logging.getLogger(__name__)

SCORERS = {
    "clip": "textlapse.score.clip",
    "topics": "textlapse.score.topics",
    "vdan-s": "textlapse.score.vdan",
    "vdan-m": "textlapse.score.vdan",
    "vdan-t": "textlapse.score.vdan",
    "highlight": "textlapse.score.highlight",
}
STYLES = {
    "fastforward": "textlapse.pace.fastforward",
    "agent": "textlapse.pace.agent",
    "hyperlapse": "textlapse.pace.hyperlapse",
    "timelapse": "textlapse.pace.timelapse",
    "skim": "textlapse.pace.skim",
}
DEVICES = ("auto", "cpu", "cuda")


def scorer_traits(name: str) -> ScorerTraits:
    """What the scorer of this name declares."""
    return getattr(import_module(SCORERS[name]), "TRAITS", ScorerTraits())


def style_traits(name: str, styles: Mapping[str, str] = STYLES) -> Traits:
    """What the style of this name declares."""
    from textlapse.pace.traits import Traits

    return getattr(import_module(styles[name]), "TRAITS", Traits())


def default_scorer(style: str, has_text: bool) -> str | None:
    """The scorer of a request that names none."""
    traits = style_traits(style)
    return traits.text_scorer if has_text else traits.textless_scorer


def fits(scorer: str, style: str) -> bool:
    """Whether the style can work from what the scorer gives."""
    return style_traits(style).scorer_family in ("", scorer_traits(scorer).family)


def settle(job: Job) -> Job:
    """Fill in the default scorer, decide whether to listen, and refuse a request that cannot work."""
    choices = (("scorer", job.scorer, SCORERS), ("style", job.style, STYLES), ("device", job.device, DEVICES))
    for kind, name, known in choices:
        if name is not None and name not in known:
            raise InputError(f"There is no {kind} {name!r}. Choose from {', '.join(known)}.")
    scorer = job.scorer or default_scorer(job.style, bool(job.steps))
    job = replace(job, scorer=scorer)
    if scorer and job.steps and not scorer_traits(scorer).takes_text:
        raise InputError(f"The {scorer} scorer takes no text. Leave out the text, or --scorer.")
    if scorer and not job.steps and scorer_traits(scorer).takes_text:
        raise InputError(f"The {scorer} scorer needs a text. Give --text, --text-file or --posts.")
    if scorer and not fits(scorer, job.style):
        traits = style_traits(job.style)
        raise InputError(
            f"The {job.style} style needs a {traits.scorer_family} scorer. "
            f"Leave out --scorer, or use {traits.text_scorer}."
        )
    if job.weights and not (scorer and scorer_traits(scorer).takes_weights):
        raise InputError("--weights is for a trained scorer. Name that with --scorer, or leave it out.")
    if job.speech is None and not _wants_words(job):
        job = replace(job, speech=False)
    for name in filter(None, (SCORERS.get(job.scorer or ""), STYLES[job.style])):
        if check := getattr(import_module(name), "check", None):
            check(job)
    return job


def _wants_words(job: Job) -> bool:
    """Whether what is said helps to find steps. Whoever declines the subtitles declines their stand-in."""
    return (
        job.scorer is not None
        and scorer_traits(job.scorer).uses_speech
        and not job.concepts
        and job.use_subtitles
    )


def run(job: Job, target: Target, marks: Marks) -> Plan:
    """Score and pace a settled job."""
    return pace(job, score(job), target, marks)


def score(job: Job, scorers: Mapping[str, str] = SCORERS) -> Relevance:
    """What the job's scorer finds. With no scorer, every moment is as relevant as the next."""
    from textlapse.core.relevance import Relevance

    return import_module(scorers[job.scorer]).score(job) if job.scorer else Relevance.even(job.duration_s)


def pace(
    job: Job, relevance: Relevance, target: Target, marks: Marks, styles: Mapping[str, str] = STYLES
) -> Plan:
    """The plan that the job's style makes of a relevance, with the user's marks laid over it."""
    from textlapse.core.plan import Plan
    from textlapse.pace.marks.overlay import masked, overlay

    if job.avoid:
        from textlapse.score.avoid import avoided
        from textlapse.score.clip import model_of

        marks = marks.avoiding(avoided(job.embeddings, job.avoid, relevance, job.device, model_of(job)))
    traits = style_traits(job.style, styles)
    compose = partial(import_module(styles[job.style]).compose, job)
    words = job.transcript.unbroken if traits.cuts else ()
    segments = overlay(compose, traits, relevance, target, marks, words)
    # A plan may be shared, so neither the words of a dropped stretch nor what was found there stay in it.
    left = masked(relevance, marks.drop) if marks.drop else relevance
    if lost := {visit.step for visit in relevance.step_visits} - {visit.step for visit in left.step_visits}:
        numbers = ", ".join(str(step + 1) for step in sorted(lost))
        log.warning("Steps found only in what --drop leaves out count as not found: %s.", numbers)
    plan = Plan.of(tuple(source.path for source in job.recording), segments, left)
    said = job.written_lines
    subtitles = tuple(c for c in said if all(c.end <= start or end <= c.start for start, end in marks.drop))
    return replace(plan, steady=traits.steady, subtitles=subtitles)
