"""One run of the vdan stage: VDAN on pairs, and then the model of short takes on top of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import PositiveInt

from features.settings import Settings
from features.store import Store
from features.train.loop import Curve, Session
from features.train.schedule import Schedule
from features.train.vdan import pairs
from features.train.vdan.backbones import Backbones
from features.train.vdan.examples import Described, split_held_out, training_videos
from features.train.vdan.outputs import POSITION, Trained, checkpoint, save_baseline, weights_file
from features.train.vdan.takes import train_takes
from textlapse.networks.designs import Cue, VdanDesign
from textlapse.networks.evidence import Evidence, is_take
from textlapse.networks.inputs import Pictures, Reading, Sentence, read
from textlapse.networks.model import Model
from textlapse.networks.takes import TakeModel
from textlapse.storage import weights


class ScorerRun(Settings, frozen=True):
    design: VdanDesign
    schedule: Schedule
    captions: PositiveInt = 5
    """Of one item, in a training document."""


class VdanSettings(Settings, frozen=True):
    runs: dict[str, ScorerRun]
    takes: Schedule
    """For the model that places steps in a single take: a short video with no cut."""
    skip: tuple[str, ...] = ()
    """Runs to leave out."""


@dataclass(frozen=True)
class _Encoded:
    labels: Described
    pictures: Pictures
    sentences: list[Sentence]

    def items(self, joint: bool) -> list[pairs.Item]:
        # Against other data sets, a correction to CLIP would learn only to tell their styles apart.
        dataset = self.labels.video.partition("/")[0] if joint else ""
        if not self.labels.spans:
            return [pairs.Item(self.pictures, np.ones(len(self.pictures.phi), bool), self.sentences, dataset)]
        shown = zip(self.labels.coverage(self.pictures.clip), self.sentences, strict=True)
        return [
            pairs.Item(self.pictures, row >= row.max() / 2, [one], dataset) for row, one in shown if row.any()
        ]


def train(name: str, settings: VdanSettings, store: Store, session: Session) -> Trained:
    """Train the run of this name, and save its weights."""

    def resuming(part: str) -> Session:
        return replace(
            session, checkpoint=checkpoint(store, "vdan", f"{name}-{part}", settings, session.seed)
        )

    if name == POSITION:
        encoded = _encode(store, VdanDesign(variant="t"), session)
        blind, curves = _takes(("position",), encoded, lambda _: None, settings.takes, resuming("takes"))
        if blind:
            save_baseline(store, "vdan", POSITION, blind)
        return Trained(curves)

    run = settings.runs[name]
    encoded = _encode(store, run.design, session)
    items, held_out = split_held_out(
        [each.labels for each in encoded], [each.items(run.design.joint) for each in encoded]
    )
    if min(len(items), len(held_out)) < pairs.FEWEST_ITEMS:
        return Trained()
    vdan, curve = pairs.train_vdan(run.design, items, held_out, run.captions, run.schedule, resuming("pairs"))
    networks = Model(vdan).networks()
    takes, curves = _takes(
        run.design.cues,
        encoded,
        lambda each: read(networks, each.pictures, each.sentences),
        settings.takes,
        resuming("takes"),
    )
    weights.save(weights_file(store, "vdan", name), Model(vdan, takes).weights())
    rank = pairs.reciprocal_rank(vdan, held_out, run.captions, session.seed)
    facts = {"scorer": run.design.scorer, "items": len(items), "reciprocal_rank": round(rank, 4)}
    return Trained({"pairs": curve} | curves, facts)


def _encode(store: Store, design: VdanDesign, session: Session) -> list[_Encoded]:
    backbones = Backbones(store, design, session.device)
    return [
        _Encoded(
            each,
            backbones.pictures([each.video], store.embeddings(each.video)),
            backbones.sentences(each.sentences),
        )
        for each in training_videos(store, session.seed)
        if backbones.can_see(each.video)
    ]


def _takes(
    cues: Sequence[Cue],
    encoded: Sequence[_Encoded],
    reading: Callable[[_Encoded], Reading | None],
    schedule: Schedule,
    session: Session,
) -> tuple[TakeModel | None, dict[str, Curve]]:
    takes = [each for each in encoded if cues and each.labels.spans and is_take(each.pictures.clip)]
    examples = [
        [
            (
                Evidence.of(each.pictures.clip, each.sentences, reading(each)),
                each.labels.coverage(each.pictures.clip),
            )
        ]
        for each in takes
    ]
    sides = split_held_out([each.labels for each in takes], examples)
    if not all(sides):
        return None, {}
    model, curve = train_takes(cues, *sides, schedule, session)
    return model, {"takes": curve}
