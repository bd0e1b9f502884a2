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
from features.train.vdan.material import Told, checkpoint, parted, told
from features.train.vdan.outputs import POSITION, Outcome, save_baseline, weights_file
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


class Vdan(Settings, frozen=True):
    runs: dict[str, ScorerRun]
    takes: Schedule


@dataclass(frozen=True)
class _Seen:
    told: Told
    pictures: Pictures
    sentences: list[Sentence]

    def items(self, joint: bool) -> list[pairs.Item]:
        # Against other data sets, a correction to CLIP would learn only to tell their styles apart.
        kin = self.told.video.partition("/")[0] if joint else ""
        if not self.told.spans:
            return [pairs.Item(self.pictures, np.ones(len(self.pictures.phi), bool), self.sentences, kin)]
        shown = zip(self.told.shown(self.pictures.clip), self.sentences, strict=True)
        return [
            pairs.Item(self.pictures, row >= row.max() / 2, [one], kin) for row, one in shown if row.any()
        ]


def train(name: str, settings: Vdan, store: Store, session: Session) -> Outcome:
    def resuming(part: str) -> Session:
        return replace(
            session, checkpoint=checkpoint(store, "vdan", f"{name}-{part}", settings, session.seed)
        )

    if name == POSITION:
        seen = _look(store, VdanDesign(variant="t"), session)
        blind, curves = _takes(("position",), seen, lambda _: None, settings.takes, resuming("takes"))
        if blind:
            save_baseline(store, "vdan", POSITION, blind)
        return Outcome(curves)

    run = settings.runs[name]
    seen = _look(store, run.design, session)
    items, held_out = parted([each.told for each in seen], [each.items(run.design.joint) for each in seen])
    if min(len(items), len(held_out)) < pairs.FEWEST_ITEMS:
        return Outcome()
    vdan, curve = pairs.train_vdan(run.design, items, held_out, run.captions, run.schedule, resuming("pairs"))
    networks = Model(vdan).networks()
    takes, curves = _takes(
        run.design.cues,
        seen,
        lambda each: read(networks, each.pictures, each.sentences),
        settings.takes,
        resuming("takes"),
    )
    weights.save(weights_file(store, "vdan", name), Model(vdan, takes).weights())
    rank = pairs.reciprocal_rank(vdan, held_out, run.captions, session.seed)
    facts = {"scorer": run.design.scorer, "items": len(items), "reciprocal_rank": round(rank, 4)}
    return Outcome({"pairs": curve} | curves, facts)


def _look(store: Store, design: VdanDesign, session: Session) -> list[_Seen]:
    backbones = Backbones(store, design, session.device)
    return [
        _Seen(
            each,
            backbones.pictures([each.video], store.embeddings(each.video)),
            backbones.sentences(each.sentences),
        )
        for each in told(store, session.seed)
        if backbones.can_see(each.video)
    ]


def _takes(
    cues: Sequence[Cue],
    seen: Sequence[_Seen],
    reading: Callable[[_Seen], Reading | None],
    schedule: Schedule,
    session: Session,
) -> tuple[TakeModel | None, dict[str, Curve]]:
    takes = [each for each in seen if cues and each.told.spans and is_take(each.pictures.clip)]
    examples = [
        [
            (
                Evidence.of(each.pictures.clip, each.sentences, reading(each)),
                each.told.shown(each.pictures.clip),
            )
        ]
        for each in takes
    ]
    sides = parted([each.told for each in takes], examples)
    if not all(sides):
        return None, {}
    model, curve = train_takes(cues, *sides, schedule, session)
    return model, {"takes": curve}
