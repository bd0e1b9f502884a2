"""Fits the default scorer: its four networks in turn, each on what those before it give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import torch

from features.train.scorer.augment import Augmenter, labels
from features.train.scorer.descent import Batch, descend, extent_loss, moment_loss, step_loss
from features.train.scorer.recipe import Recipe
from features.train.scorer.records import Encoders, Material
from textlapse.core.arrays import Floats
from textlapse.score.locate import FOUND, align, chances, extent_features, moments, presences
from textlapse.score.locate.evidence import Evidence
from textlapse.score.locate.model import Model, Network
from textlapse.score.locate.presence import confidence_features, presence_features

_BATCH_ROWS = 24
_BATCH_STEPS = 256


def fit(material: Material, encoders: Encoders, recipe: Recipe, seed: int) -> Model:
    """Uses one thread, since the order of a sum, and so the weights, would depend on their number."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        moment = _fit_moment(material, encoders, recipe, seed)
        extent = _fit_extent(material, encoders, recipe, seed, moment)
        presence = _fit_presence(material, encoders, recipe, seed, moment)
        return Model(moment, extent, presence, _fit_confidence(material, encoders, recipe, seed, presence))
    finally:
        torch.set_num_threads(threads)


def _fit_moment(material: Material, encoders: Encoders, recipe: Recipe, seed: int) -> Network:
    examples = _shown(Augmenter(material, encoders, recipe.film_s, seed), encoders, recipe.size)
    rows = ((evidence.channels(slice(None)), during) for evidence, during in examples)
    return descend(_cell_batches(rows), moment_loss, recipe.moment, seed)


def _fit_extent(
    material: Material, encoders: Encoders, recipe: Recipe, seed: int, moment: Network
) -> Network:
    examples = _shown(Augmenter(material, encoders, recipe.film_s, seed + 1), encoders, recipe.size)
    rows = ((extent_features(e, align(e, moment), slice(None)), during) for e, during in examples)
    return descend(_cell_batches(rows), extent_loss, recipe.extent, seed)


def _fit_presence(
    material: Material, encoders: Encoders, recipe: Recipe, seed: int, moment: Network
) -> Network:
    rows = []
    augmenter = Augmenter(material, encoders, recipe.film_s, seed + 2)
    # Lists of subjects have few steps, and no company to lean on.
    for pair in chain(augmenter.examples(recipe.size), [augmenter.subjects(12 * recipe.size)]):
        for example in filter(None, pair):
            evidence = Evidence(*encoders.inputs(example))
            shown = np.array([bool(step.spans) for step in example.steps])
            cost = recipe.missing_weight if evidence.is_narrative and shown.any() else recipe.absent_weight
            # The steps of one text are far from independent.
            weight = np.where(shown, 1, cost) / len(shown) ** 0.5
            rows.append(
                (presence_features(evidence, align(evidence, moment)), np.column_stack([shown, weight]))
            )
    return descend(_step_batches(rows), step_loss, recipe.presence, seed)


def _fit_confidence(
    material: Material, encoders: Encoders, recipe: Recipe, seed: int, presence: Network
) -> Network:
    """Networks are too often right on their own recordings, so this rehearses: it fits one half anew, and
    learns from the answers on the other."""
    rehearsal, held_out = material.halves()
    recipe = recipe.model_copy(update={"size": -(-recipe.size // 2)})
    moment = _fit_moment(rehearsal, encoders, recipe, seed)
    extent = _fit_extent(rehearsal, encoders, recipe, seed, moment)
    rows = []
    for evidence, during in _shown(Augmenter(held_out, encoders, recipe.film_s, seed), encoders, recipe.size):
        alignment = align(evidence, moment)
        shown = presences(evidence, alignment, moment, presence)
        chance, found = chances(evidence, alignment, extent), shown > FOUND
        best = moments.best_cells(
            chance, moments.some_step(chance, found * shown), found & (alignment.in_order > 0.5)
        )
        targets = np.column_stack([during[np.arange(len(best)), best], found])
        rows.append((confidence_features(evidence, chance, best, shown), targets))
    return descend(_step_batches(rows), step_loss, recipe.confidence, seed)


def _shown(augmenter: Augmenter, encoders: Encoders, size: int) -> Iterator[tuple[Evidence, Floats]]:
    """Recordings under their own texts, with whether each step is going on in each cell."""
    for example, _ in augmenter.examples(size):
        evidence = Evidence(*encoders.inputs(example))
        yield evidence, np.array([labels(step, evidence.grid.time_s) for step in example.steps], np.float32)


def _cell_batches(examples: Iterable[Batch]) -> list[Batch]:
    """Steps that are shown, from recordings with equally many cells."""
    by_cells: dict[int, list[Batch]] = defaultdict(list)
    for features, during in examples:
        by_cells[during.shape[1]] += [row for row in zip(features, during, strict=True) if row[1].any()]
    return [batch for cells in sorted(by_cells) for batch in _dealt(by_cells.pop(cells), _BATCH_ROWS)]


def _step_batches(examples: Iterable[Batch]) -> list[Batch]:
    return _dealt([row for example in examples for row in zip(*example, strict=True)], _BATCH_STEPS)


def _dealt(rows: Sequence[Batch], size: int) -> list[Batch]:
    """Dealt like cards, so that each batch has rows from every data set."""
    count = -(-len(rows) // size)
    hands = (zip(*rows[first::count], strict=True) for first in range(count))
    return [(np.array(features, np.float32), np.array(targets, np.float32)) for features, targets in hands]
