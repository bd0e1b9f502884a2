import numpy as np
import pytest

from features.train.agent.ffnet import train_ffnet
from features.train.agent.reinforce import Practice, roll_out, train_agent
from features.train.loop import Session
from features.train.schedule import Schedule
from textlapse.extract.embeddings import Embeddings
from textlapse.networks.agent import Agent
from textlapse.networks.designs import AgentDesign
from textlapse.networks.tensors import on_arrays
from textlapse.pace.agent.policy import Policy, state
from textlapse.pace.agent.walk import HOLD, Course, Episode, Walk

pytestmark = pytest.mark.model

PAPER = {"shaped": False, "hidden": (256, 128)}


def course(score):
    """A sample a second, at which VDAN's two vectors have the cosine 0.5."""
    vectors = np.zeros((len(score), 256), np.float32)
    vectors[:, [0, 128]] = 1, 0.5
    return Course(30 * len(score), 30.0 * np.arange(len(score)), np.asarray(score, float), vectors)


@pytest.mark.parametrize(
    ("without", "size"), [({}, 356), ({"nrpe": False}, 306), ({"skip_aware": False}, 306)]
)
def test_the_papers_state_has_its_size(without, size):
    design = AgentDesign(**PAPER, **without)
    assert state(design, Walk([Episode(course([1]), 4)])).shape == (1, Agent(design).width) == (1, size)


@pytest.mark.parametrize(("in_frames", "bonus"), [(True, 30), (False, 3)])
def test_the_papers_reward_is_the_cosine_on_the_way_and_the_speed_up_at_the_end(in_frames, bonus):
    agent = Agent(AgentDesign(**PAPER))
    agent.policy[-1].bias.data[HOLD] = 100
    returns = roll_out(agent, [Episode(course([1]), 10)], Practice(1, 1, 1, 0.5, in_frames)).returns
    assert returns.tolist() == pytest.approx([0.75 + bonus / 4, 0.5 + bonus / 2, bonus])


def test_one_agent_learns_to_meet_every_target_and_to_slow_where_it_matters():
    random = np.random.default_rng(0)
    courses = [course(np.repeat(random.random(6) < 0.4, 12)) for _ in range(12)]
    schedule = Schedule(epochs=4, learning_rate=0.005)
    agent, curve = train_agent(
        AgentDesign(), courses[2:], courses[:2], Practice(24, 36, 60, 0.85), schedule, Session()
    )
    assert curve[-1][0] < curve[0][0]
    fresh, targets = course([0] * 40 + [1] * 20 + [0] * 40), [3, 8, 15]
    paths = Policy(agent.design, on_arrays(agent.policy)).paths(
        [Episode(fresh, target) for target in targets]
    )
    for target, path in zip(targets, paths, strict=True):
        assert fresh.frames / len(path) == pytest.approx(target, abs=0.5)
        assert np.mean((path >= 1200) & (path < 1800)) > 0.3


def test_ffnet_learns_short_jumps_in_what_was_labelled():
    video = Embeddings(60, np.arange(60.0), np.eye(512, dtype=np.float32)[[0] * 20 + [1] * 20 + [0] * 20])
    labelled = [(video, [(20, 40)])]
    network, _ = train_ffnet(labelled * 16, labelled, Schedule(epochs=5, learning_rate=0.0002), Session())
    kept_s = network.path(video)
    assert np.mean((kept_s >= 19.5) & (kept_s < 39.5)) > 0.5
