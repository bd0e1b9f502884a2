"""The agent style: a trained agent walks through the video and sets the speed, by VDAN's relevance."""

import math

from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.errors import InputError
from textlapse.job import Job
from textlapse.networks.designs import MAX_SKIP
from textlapse.pace.agent.fitting import fit_path
from textlapse.pace.agent.policy import Policy
from textlapse.pace.agent.walk import FPS, Course, Episode
from textlapse.pace.target import Target
from textlapse.pace.traits import Traits
from textlapse.score import vdan

TRAITS = Traits(text_scorer="vdan-t", textless_scorer="vdan-t", scorer_family=vdan.TRAITS.family)
USUAL_SKIP = 10
"""For a faster target the clock is slowed, which leaves the agent room on both sides of its mean skip."""


def check(job: Job) -> None:
    """Refuse weights that hold a scorer but no agent."""
    if not vdan.weights_of(job).settings["agent"]:
        raise InputError(
            f"{job.weights} holds no agent. Give a file from out/agent/, which `dvc repro agent` writes."
        )


def compose(job: Job, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """Pace with the agent that was trained beside the job's scorer."""
    return pace(agent_of(job), relevance, target)


def agent_of(job: Job) -> Policy:
    """The policy in the job's weights."""
    return Policy.of(vdan.networks_of(job))


def pace(agent: Policy, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    """The agent's path through the recording, fitted to the exact length."""
    duration_s = relevance.duration_s
    speed = duration_s / target.length_s
    if not relevance.visits:
        return target.evenly(duration_s)
    stride = max(min(speed / USUAL_SKIP, target.max_speed / MAX_SKIP), 1)
    top = min(math.ceil(target.max_speed / stride), MAX_SKIP)
    [path] = agent.paths([Episode(course_of(relevance, stride), speed / stride, top)])
    # The last hop is cut short by the end, and says nothing of speed.
    return fit_path(path[:-1] * stride / FPS, duration_s, target)


def course_of(relevance: Relevance, stride: float = 1.0) -> Course:
    """The recording on a clock that ticks once for every `stride` frames at 30 a second."""
    assert isinstance(relevance, vdan.VdanRelevance)
    frames = max(round(relevance.duration_s * FPS / stride), 2)
    return Course(frames, relevance.time_s * FPS / stride, relevance.score, relevance.vectors)
