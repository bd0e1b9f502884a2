"""One run of the agent stage: an agent over a frozen scorer, or the baseline FFNet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import PositiveInt

from features.settings import Settings
from features.store import Store
from features.train.agent.ffnet import train_ffnet
from features.train.agent.reinforce import Practice, train_agent
from features.train.loop import Session
from features.train.schedule import Schedule
from features.train.scorer.outputs import fitted_model
from features.train.vdan.backbones import Backbones
from features.train.vdan.examples import Described, split_held_out, training_videos
from features.train.vdan.outputs import (
    FFNET,
    Trained,
    checkpoint,
    save_baseline,
    stored_model,
    trained,
    weights_file,
)
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.designs import AgentDesign
from textlapse.pace.agent import course_of
from textlapse.pace.agent.walk import Course
from textlapse.score import vdan
from textlapse.storage import weights

_CLIPS_EACH = 12
_CLIPS_FOR_A_PROGRAMME = 4


class AgentRun(Settings, frozen=True):
    scorer: str
    """A run of the vdan stage."""
    design: AgentDesign
    practice: Practice
    schedule: Schedule


class AgentSettings(Settings, frozen=True):
    runs: dict[str, AgentRun]
    recordings: PositiveInt
    """The most to train on of each kind: timed videos, and programmes joined from captioned clips."""
    ffnet: Schedule
    skip: tuple[str, ...] = ()
    """Runs to leave out."""


@dataclass(frozen=True)
class _Programme:
    """Videos that play one after another, and their text."""

    videos: tuple[str, ...]
    steps: tuple[str, ...]


def train(name: str, settings: AgentSettings, store: Store, session: Session) -> Trained:
    """Train the run of this name, and save its weights."""
    session = replace(session, checkpoint=checkpoint(store, "agent", name, settings, session.seed))
    videos = training_videos(store, session.seed)
    if name == FFNET:
        timed = [each for each in videos if each.spans]
        sides = split_held_out(timed, [[(store.embeddings(each.video), each.spans)] for each in timed])
        if not all(sides):
            return Trained()
        network, curve = train_ffnet(*sides, settings.ffnet, session)
        save_baseline(store, "agent", FFNET, network)
        return Trained({"q_learning": curve})

    run = settings.runs[name]
    if not trained(store, "vdan", run.scorer):
        return Trained()
    model = stored_model(store, "vdan", run.scorer)
    backbones = Backbones(store, model.vdan.design, session.device)
    networks, locator = model.networks(), fitted_model(store)

    def course(programme: _Programme) -> Course:
        embeddings = Embeddings.join([store.embeddings(video) for video in programme.videos])
        sentences = backbones.sentences(programme.steps)
        in_clip = [sentence.clip[None] for sentence in sentences]
        pictures = backbones.pictures(programme.videos, embeddings)
        return course_of(
            vdan.match(networks, pictures, programme.steps, in_clip, sentences, locator, session.device)
        )

    moving = [each for each in videos if each.medium != "photo" and backbones.can_see(each.video)]
    courses, held_out = (
        [course(programme) for programme in _programmes(side, settings.recordings, session.seed)]
        for side in split_held_out(moving, [[each] for each in moving])
    )
    if not courses or not held_out:
        return Trained()
    agent, curve = train_agent(run.design, courses, held_out, run.practice, run.schedule, session)
    weights.save(weights_file(store, "agent", name), replace(model, agent=agent).weights())
    return Trained({"reinforce": curve}, {"scorer": model.vdan.design.scorer, "recordings": len(courses)})


def _programmes(videos: Sequence[Described], most: int, seed: int) -> list[_Programme]:
    random = np.random.default_rng(seed)
    timed, clips = ([each for each in videos if bool(each.spans) == kind] for kind in (True, False))
    programmes = [
        _Programme((timed[at].video,), timed[at].sentences) for at in random.permutation(len(timed))[:most]
    ]
    for _ in range(min(len(clips) // _CLIPS_FOR_A_PROGRAMME, most)):
        shown = [clips[at] for at in random.permutation(len(clips))[:_CLIPS_EACH]]
        # From one clip to nearly all, so that the agent meets every share of relevant footage.
        described = np.sort(random.permutation(len(shown))[: random.integers(1, len(shown))])
        steps = tuple(str(random.choice(shown[at].sentences)) for at in described)
        programmes.append(_Programme(tuple(each.video for each in shown), steps))
    return programmes
