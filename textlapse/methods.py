"""The scorers and styles by name, and which of them a request gets. Each is imported only when chosen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from textlapse.errors import InputError

if TYPE_CHECKING:
    from textlapse.job import Job
    from textlapse.pace import Target
    from textlapse.plans import Segment
    from textlapse.relevance import Relevance

    Scorer = Callable[[Job], Relevance]
    Style = Callable[[Job, Relevance, Target], tuple[Segment, ...]]


def _clip(job: Job) -> Relevance:
    from textlapse.score.clip import match

    return match(job.embeddings, job.steps, job.device)


def _fastforward(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    from textlapse.pace.fastforward import pace

    return pace(relevance, target)


SCORERS: dict[str, Scorer] = {
    "clip": _clip,
}
STYLES: dict[str, Style] = {
    "fastforward": _fastforward,
}
DEVICES = ("auto", "cpu", "cuda")


def choose(job: Job, scorer: str | None, style: str) -> tuple[Scorer, Style]:
    """Fill in the default scorer, and refuse a pairing that cannot work."""
    scorer = scorer or "clip"
    for kind, name, known in (
        ("scorer", scorer, SCORERS),
        ("style", style, STYLES),
        ("device", job.device, DEVICES),
    ):
        if name not in known:
            raise InputError(f"There is no {kind} {name!r}. Choose from {', '.join(known)}.")
    if not job.steps:
        raise InputError(f"The {scorer} scorer needs a text. Give --text or --text-file.")
    return SCORERS[scorer], STYLES[style]
