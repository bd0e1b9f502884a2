from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textlapse.core.plan import Plan
from textlapse.core.relevance import Relevance, Visit
from textlapse.extract.embeddings import Embeddings
from textlapse.pace import skim
from textlapse.pace.skim import kts
from textlapse.pace.skim.knapsack import knapsack


def shots(lengths_s, every_s=1.0, seed=0):
    """Embeddings of shots that each look like nothing else."""
    random = np.random.default_rng(seed)
    time_s = np.arange(0, sum(lengths_s), every_s)
    shot = np.searchsorted(np.cumsum(lengths_s), time_s, side="right")
    vectors = random.normal(size=(len(lengths_s), 32))[shot] + 0.03 * random.normal(size=(len(shot), 32))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Embeddings(float(sum(lengths_s)), time_s, vectors.astype(np.float32))


def scored(embeddings, score, **rest):
    return Relevance(embeddings.duration_s, embeddings.time_s, np.asarray(score, float), **rest)


def shown_s(segments, start_s, end_s):
    return float(np.diff(Plan((), segments).output_time([start_s, end_s]))[0])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 12), st.floats(0, 9)), max_size=8), st.integers(0, 30))
def test_the_knapsack_equals_the_best_of_all_subsets(items, capacity):
    weights, values = [weight for weight, _ in items], [value for _, value in items]
    subsets = (subset for size in range(len(items) + 1) for subset in combinations(range(len(items)), size))
    best = max(sum(values[i] for i in own) for own in subsets if sum(weights[i] for i in own) <= capacity)
    chosen = knapsack(weights, values, capacity)
    assert sum(weights[i] for i in chosen) <= capacity
    assert sum(values[i] for i in chosen) == pytest.approx(best)


def test_segmentation_finds_every_shot_and_no_more_across_blocks():
    lengths_s = np.random.default_rng(1).integers(3, 11, 200).tolist()
    assert sum(lengths_s) > 3 * kts.BLOCK
    assert skim.piece_edges_s(shots(lengths_s)).tolist() == [0, *np.cumsum(lengths_s)]


def test_a_long_shot_is_split_into_bounded_pieces():
    lengths_s = np.diff(skim.piece_edges_s(shots([900], every_s=2)))
    assert skim.PIECE_S[0] <= lengths_s.min() <= lengths_s.max() <= skim.PIECE_S[1]


def test_the_best_shots_play_and_no_frame_of_their_neighbours():
    embeddings = shots([7.5, 6.2, 9.1, 7.7, 5.4, 8.3, 6.6], every_s=2)
    edges_s = np.cumsum([0, 7.5, 6.2, 9.1, 7.7, 5.4, 8.3, 6.6])
    score = np.array([0.2, 1, 0.3, 0.1, 0.2, 0.9, 0.2])[np.digitize(embeddings.time_s, edges_s) - 1]
    first, second = skim.pace(scored(embeddings, score), embeddings, 8)
    assert edges_s[1] <= first.start < first.end <= edges_s[2]
    assert edges_s[5] <= second.start < second.end <= edges_s[6]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.floats(1, 25), min_size=1, max_size=15),
    st.sampled_from([0.7, 1.0, 2.0]),
    st.floats(0.005, 1),
    st.integers(0, 6),
    st.integers(0, 99),
    st.booleans(),
)
def test_any_skim_is_exact_in_order_and_free_of_flashes(lengths_s, every_s, share, steps, seed, spoken):
    embeddings, random = shots(lengths_s, every_s, seed), np.random.default_rng(seed)
    duration_s, length_s = embeddings.duration_s, share * embeddings.duration_s
    spans = np.sort(random.uniform(0, duration_s, 2 * steps)).reshape(-1, 2).tolist()
    visits = tuple(Visit(n, *span, sum(span) / 2, random.random()) for n, span in enumerate(spans))
    relevance = scored(embeddings, random.random(len(embeddings.time_s)), steps=("a",) * steps, visits=visits)
    speech = [(start_s, start_s + random.uniform(0.3, 3.9)) for start_s in range(0, int(duration_s), 4)]
    segments = skim.pace(relevance, embeddings, length_s, speech * spoken)
    assert Plan((), segments).length_s == pytest.approx(length_s, abs=1e-4)
    assert {segment.speed for segment in segments} == {1}
    assert 0 <= segments[0].start < segments[-1].end <= duration_s + 1e-6
    assert all(left.end < right.start for left, right in pairwise(segments))
    assert min(part.end - part.start for part in segments) >= min(skim.SHORTEST_S, length_s) - 1e-4


def test_every_found_step_gets_its_share_however_weak():
    embeddings = shots([10] * 30)
    visits = (Visit(0, 20, 120, 55, 1.0), Visit(1, 150, 160, 155, 0.1), Visit(3, 250, 270, 268, 0.2))
    score = np.where((embeddings.time_s >= 20) & (embeddings.time_s < 120), 1, 0.1)
    segments = skim.pace(scored(embeddings, score, steps=tuple("abcd"), visits=visits), embeddings, 24)
    for visit in visits:
        assert shown_s(segments, visit.start_s, visit.end_s) >= 5
        assert any(part.start <= visit.best_s <= part.end for part in segments)


def test_steps_that_find_no_room_are_reported(caplog):
    embeddings = shots([10] * 6)
    visits = tuple(Visit(n, 10 * n, 10 * n + 9, 10 * n + 4, n / 10) for n in range(6))
    segments = skim.pace(scored(embeddings, np.ones(60), steps=tuple("abcdef"), visits=visits), embeddings, 4)
    assert [part.start // 10 for part in segments] == [4, 5]
    assert "room for 2 of the 6 steps" in caplog.text


def test_with_nothing_to_prefer_the_parts_spread_over_the_recording():
    embeddings = shots([5] * 120)
    segments = skim.pace(scored(embeddings, np.zeros(600)), embeddings, 60)
    assert all(shown_s(segments, start_s, start_s + 150) > 7 for start_s in range(0, 600, 150))


@pytest.mark.parametrize("seed", range(5))
def test_unbroken_stretches_are_not_cut(seed):
    embeddings, random = shots([8] * 40, seed=seed), np.random.default_rng(seed)
    words = [(start_s, start_s + random.uniform(0.3, 1.1)) for start_s in np.arange(0.2, 318, 1.7).tolist()]
    segments = skim.pace(scored(embeddings, random.random(320)), embeddings, 45, words)
    cuts_s = [cut_s for part in segments for cut_s in (part.start, part.end)]
    assert not [
        cut_s for cut_s in cuts_s for start_s, end_s in words if start_s + 1e-5 < cut_s < end_s - 1e-5
    ]
    assert Plan((), segments).length_s == pytest.approx(45, abs=1e-4)


def test_the_length_wins_over_unbroken_stretches():
    embeddings = shots([10] * 6)
    segments = skim.pace(scored(embeddings, np.arange(60) / 60), embeddings, 7, [(0, 60)])
    assert Plan((), segments).length_s == pytest.approx(7)


def test_ten_hours():
    embeddings = shots([9] * 4000, every_s=2)
    score = np.random.default_rng(0).random(len(embeddings.time_s))
    assert Plan((), skim.pace(scored(embeddings, score), embeddings, 600)).length_s == pytest.approx(600)


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("heard", [False, True])
@pytest.mark.sweep
def test_the_line_that_is_said_at_each_step_is_kept_whole(seed, heard):
    embeddings, random = shots([9] * 70, every_s=2, seed=seed), np.random.default_rng(seed)
    lines, at_s = [], 1.0
    while at_s < 620:
        lines.append((round(at_s, 3), round(at_s + random.uniform(1.5, 6), 3)))
        at_s = lines[-1][1] + random.choice([0, 0.3, 4, 8])
    said = [lines[n * len(lines) // 7 + random.integers(1, 6)] for n in range(7)]
    visits, score = [], 0.1 * random.random(len(embeddings.time_s))
    for step, (start_s, end_s) in enumerate(said):
        # The picture may be at its best just after the words, if nothing else is said then.
        pause_s = next(start for start, _ in lines if start >= end_s) - end_s
        best_s = random.uniform(start_s, end_s + (1.5 if pause_s > 3 else 0))
        visits.append(Visit(step, start_s - random.uniform(0, 4), end_s + 4, best_s, random.random()))
        apart_s = np.maximum(np.maximum(start_s - embeddings.time_s, embeddings.time_s - end_s), 0)
        score += 0.9 * np.exp(-((apart_s / 3.5) ** 2) / 2)
    relevance = scored(embeddings, score, steps=tuple("abcdefg"), visits=tuple(visits))
    words = [(a + 0.02, b - 0.02) for line in lines for a, b in pairwise(np.linspace(*line, 8).tolist())]
    segments = skim.pace(relevance, embeddings, 45, *((words, lines) if heard else (lines,)))
    assert Plan((), segments).length_s == pytest.approx(45, abs=1e-4)
    assert [shown_s(segments, *line) for line in said] == pytest.approx(np.diff(said).ravel(), abs=0.011)
