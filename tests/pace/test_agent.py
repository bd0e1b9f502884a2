"""The agent's world, and the style with the weights that ship."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textlapse.core.plan import Plan, Segment
from textlapse.core.relevance import Visit
from textlapse.networks.converted import converted
from textlapse.networks.designs import FORMAT_VERSION
from textlapse.pace import Target
from textlapse.pace.agent import course_of, pace
from textlapse.pace.agent.policy import Policy
from textlapse.pace.agent.walk import ACCELERATE, DECELERATE, HOLD, Episode, Walk
from textlapse.score.vdan import VdanRelevance
from textlapse.storage import weights


@pytest.fixture(scope="module")
def agent():
    return Policy.of(converted(weights.load(weights.shipped("vdan-t"), "vdan-t", FORMAT_VERSION)))


def relevance(duration_s, spans):
    time_s = np.arange(0, duration_s, 1.0)
    score = np.array([0.9 if any(a <= at < b for a, b in spans) else 0.1 for at in time_s])
    visits = tuple(Visit(0, a, b, (a + b) / 2, 1.0) for a, b in spans)
    return VdanRelevance(duration_s, time_s, score, ("a step",), visits, vectors=np.zeros((len(time_s), 256)))


def walk_at(*targets, duration_s=100):
    return Walk([Episode(course_of(relevance(duration_s, [])), target) for target in targets])


def skips(walk, action, count):
    return [walk.step(np.array([action])) or walk.skip.item() for _ in range(count)]


def test_the_agent_speeds_up_quickly_and_brakes_slowly():
    walk = walk_at(1)
    assert skips(walk, ACCELERATE, 6) == [3, 6, 10, 15, 20, 25]
    assert skips(walk, HOLD, 1) == [25]
    braking = skips(walk, DECELERATE, 18)
    assert (braking[:5], braking[-2:], sum(braking)) == ([21, 18, 16, 15, 14], [2, 1], 175)


def test_nrpe_encodes_the_frames_that_are_left():
    walk = walk_at(10)
    skips(walk, HOLD, 3)
    angle = (3000 - 1 - 30) / 3000 ** (2 * 7 / 50)
    assert walk.nrpe()[0, 14:16] == pytest.approx([np.sin(angle), np.cos(angle)])


def test_the_skip_aware_vector_is_centred_on_the_target():
    walk = walk_at(4, 12, 20)
    for _ in range(4):
        walk.step(np.array([ACCELERATE, HOLD, DECELERATE]))
    assert walk.skip_aware().argmax(axis=1).tolist() == [31, 25, 23]
    assert walk.skip_aware().sum() == 3


def test_episodes_go_together_as_they_do_alone_and_end_on_target(agent):
    episodes = [
        Episode(course_of(relevance(s, [(10, 25)])), target) for s, target in [(40, 3), (90, 12), (200, 19)]
    ]
    for episode, path in zip(episodes, agent.paths(episodes), strict=True):
        assert path.tolist() == agent.paths([episode])[0].tolist()
        assert path[-1] == episode.course.frames - 1
        assert episode.course.frames / len(path) == pytest.approx(episode.target, abs=0.27)


@pytest.mark.parametrize("speed", [4, 10, 30, 60])
def test_every_visit_slows_at_any_target(agent, speed):
    spans = [(start, start + 19) for start in range(50, 600, 120)]
    plan = Plan((), pace(agent, relevance(600, spans), Target.resolve(600, speed=speed)))
    assert (19 / np.diff(plan.output_time(spans)) < 0.7 * speed).all()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(0.04, 40), st.floats(1, 300), st.floats(1, 10), st.floats(0, 0.9))
def test_the_length_is_exact_and_the_speed_within_bounds(agent, duration_s, speed, headroom, start):
    target = Target.resolve(duration_s, speed=speed, max_speed=speed * headroom)
    segments = pace(agent, relevance(duration_s, [(start * duration_s, duration_s)]), target)
    assert Plan((), segments).length_s == pytest.approx(target.length_s, rel=1e-5)
    assert (segments[0].start, segments[-1].end) == (0, duration_s)
    assert all(1 - 1e-6 <= segment.speed <= target.max_speed for segment in segments)


def test_with_nothing_found_the_pace_is_even(agent):
    assert pace(agent, relevance(60, []), Target(6, 80)) == (Segment(0, 60, 10),)
