"""Compare settings of the clip scorer on training data alone.

python -m benchmarks.tune OUT [NAME=VALUE,NAME=VALUE ...]

OUT is the pipeline's output folder for data that includes MSR-VTT and Charades-STA. Each further argument
is a variant of textlapse/score/locate/settings.py, and gets a row beside the defaults. Programmes are drawn
from the `train` clips: look-alikes by nearest embeddings, some with crossfades, sampled every 1 or 2 s.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from features.evaluate.measures.following import gap_closed, measure
from features.store import Store
from textlapse.core.arrays import Floats
from textlapse.core.plan import Plan
from textlapse.core.spans import Span
from textlapse.extract.embeddings import Embeddings
from textlapse.pace import Target, fastforward
from textlapse.score import clip
from textlapse.score.locate.settings import DEFAULTS, LocateSettings

PROGRAMMES = 100


class Case(NamedTuple):
    embeddings: Embeddings
    steps: list[str]
    vectors: list[Floats]
    spans: list[Span | None]
    speed: float


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def programme(
    kind: str, clips: list[Embeddings], captions: list[list[str]], random: np.random.Generator
) -> Case:
    order = random.permutation(len(clips))
    if kind == "similar":
        means = unit(np.stack([part.vectors.mean(axis=0) for part in clips]))
        order = random.permutation(np.argsort(-means @ means[order[0]])[:30])
    parts = [clips[index] for index in order[:20]]
    whole = Embeddings.join(parts)
    if random.random() < 0.3:
        cuts = np.cumsum([len(part.time_s) for part in parts[:-1]])
        whole.vectors[cuts] = unit(whole.vectors[cuts] + whole.vectors[cuts - 1])
    stride = random.choice([1, 2])
    edges_s = np.cumsum([0.0, *(part.duration_s for part in parts)])

    places = np.sort(random.permutation(20)[: 7 if kind == "loose" else 10])
    if kind == "loose":
        places = random.permutation([*places, 20, 21, 22])
    steps = [str(random.choice(captions[order[place]])) for place in places]
    spans = [(edges_s[place], edges_s[place + 1]) if place < 20 else None for place in places]
    sampled = Embeddings(whole.duration_s, whole.time_s[::stride], whole.vectors[::stride])
    return Case(sampled, steps, clip.embed_steps(steps), spans, 12)


def cases(store: Store) -> dict[str, list[Case]]:
    train = store.videos().query("split == 'train'")
    names = train.video[train.layout == "msrvtt"].tolist()
    clips = [store.embeddings(name) for name in names]
    captions = [store.rows("captions", name).sentence.tolist() for name in names]
    random = np.random.default_rng(0)
    kinds = ("mixed", "similar", "loose")
    made = {kind: [programme(kind, clips, captions, random) for _ in range(PROGRAMMES)] for kind in kinds}
    for name in train.video[train.layout == "charades_sta"]:
        rows = store.rows("spans", name).sort_values("start_s", kind="stable")
        steps, spans = rows.sentence.tolist(), list(zip(rows.start_s, rows.end_s, strict=True))
        made.setdefault("charades", []).append(
            Case(store.embeddings(name), steps, clip.embed_steps(steps), [*spans], 4)
        )
    return made


def figures(group: list[Case], neutral: Floats, settings: LocateSettings) -> str:
    rows, named = [], []
    for case in group:
        relevance = clip.match_vectors(case.embeddings, case.steps, case.vectors, neutral, settings)
        target = Target.resolve(relevance.duration_s, speed=case.speed, max_speed=25)
        plan = Plan.of((), fastforward.pace(relevance, target), relevance)
        rows.append(measure(plan, list(filter(None, case.spans)), relevance.duration_s, 25))
        named += [(span is None, not step.found) for span, step in zip(case.spans, plan.steps, strict=True)]
    shares = [gap_closed(rows), sum(row.slowed for row in rows) / sum(row.spans for row in rows)]
    absent, missed = np.array(named).T
    if absent.any():
        shares += [missed[absent].mean(), missed[~absent].mean()]
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("variants", nargs="*")
    options = parser.parse_args()
    groups, neutral = cases(Store(options.out)), clip.neutral_vectors()
    print("Gap closed / steps slowed / absent named / present named, in %")
    for variant in ["", *options.variants]:
        changes = {
            name: float(value) for name, value in (part.split("=") for part in variant.split(",") if part)
        }
        cells = [
            f"{kind} {figures(group, neutral, replace(DEFAULTS, **changes))}"
            for kind, group in groups.items()
        ]
        print(" | ".join([variant or "defaults", *cells]), flush=True)


if __name__ == "__main__":
    main()
