"""The trained scorers and agents, and their baselines, as parts of the evaluation's methods."""

from dataclasses import dataclass
from functools import lru_cache

from features.evaluate.baselines import sas
from features.evaluate.methods import Method, Recording, clip_score, fastforward_pace, no_score
from features.store import Store
from features.train.agent.ffnet import FfNet
from features.train.vdan.backbones import Backbones
from features.train.vdan.outputs import FFNET, POSITION, stored_baseline, stored_model, trained
from textlapse.core.plan import Segment
from textlapse.core.relevance import Relevance
from textlapse.extract.clip import WIDTH
from textlapse.networks.evidence import Evidence
from textlapse.networks.graphs import Networks
from textlapse.networks.inputs import Sentence
from textlapse.networks.takes import TakeModel
from textlapse.networks.tensors import on_arrays
from textlapse.pace import Target, agent, miff
from textlapse.pace.agent.fitting import fit_path
from textlapse.pace.agent.pilot import Pilot
from textlapse.score import clip, vdan
from textlapse.score.vdan.stretches import stretches

_in_clip = lru_cache(64)(clip.embed_steps)


@dataclass(frozen=True)
class Trained:
    """A run of the stage vdan or agent. Calling it scores a recording."""

    stage: str
    run: str

    def networks(self, store: Store) -> Networks:
        return stored_model(store, self.stage, self.run).networks()

    def agent(self, store: Store) -> Pilot:
        return Pilot.of(self.networks(store))

    def suits(self, recording: Recording) -> bool:
        return trained(recording.store, self.stage, self.run) and all(
            map(self._backbones(recording).can_see, recording.videos)
        )

    def __call__(self, recording: Recording) -> Relevance:
        backbones, steps = self._backbones(recording), recording.steps
        pictures = backbones.pictures(recording.videos, recording.embeddings)
        in_clip = _in_clip(steps, recording.device)
        sentences = backbones.sentences(steps, in_clip)
        return vdan.match(
            self.networks(recording.store), pictures, steps, in_clip, sentences, recording.device
        )

    def walk(self, recording: Recording, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
        return agent.pace(self.agent(recording.store), relevance, target)

    def _backbones(self, recording: Recording) -> Backbones:
        return Backbones(recording.store, self.networks(recording.store).design, recording.device)


def position_score(recording: Recording) -> Relevance:
    """From the clock, the order of the steps and their wording. The picture is not looked at."""
    blind = stored_baseline(recording.store, "vdan", POSITION, TakeModel(("position",), WIDTH))
    vectors = map(vdan.as_one, _in_clip(recording.steps, recording.device))
    evidence = Evidence.of(recording.embeddings, [Sentence(one, one[None]) for one in vectors], None)
    strength = evidence.probability(on_arrays(blind))
    return stretches(recording.embeddings, recording.steps, strength, range(len(recording.steps)))


def ffnet_pace(recording: Recording, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    network = stored_baseline(recording.store, "agent", FFNET, FfNet())
    return fit_path(network.path(recording.embeddings), relevance.duration_s, target)


def miff_pace(recording: Recording, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
    return miff.compose(relevance, target)


def _sas(version: int) -> Method:
    def pace(recording: Recording, relevance: Relevance, target: Target) -> tuple[Segment, ...]:
        kept_s = sas.sample(recording.embeddings, relevance, target, version=version)
        return fit_path(kept_s, relevance.duration_s, target)

    return Method(clip_score, pace)


BASELINES = {
    "clip+sas": _sas(1),
    "clip+sasv2": _sas(2),
    FFNET: Method(no_score, ffnet_pace, lambda recording: trained(recording.store, "agent", FFNET)),
    f"{POSITION}+fastforward": Method(
        position_score,
        fastforward_pace,
        lambda recording: trained(recording.store, "vdan", POSITION),
    ),
}


def trained_method(name: str) -> Method | None:
    """A baseline, RUN+agent for a run of the agent stage, or RUN+fastforward or RUN+miff for one of vdan."""
    if name in BASELINES:
        return BASELINES[name]
    run, _, pace = name.rpartition("+")
    scorer = Trained("agent" if pace == "agent" else "vdan", run)
    paces = {"agent": scorer.walk, "fastforward": fastforward_pace, "miff": miff_pace}
    return Method(scorer, paces[pace], scorer.suits) if pace in paces else None
