from dataclasses import replace

import pandas as pd
import pytest

import textlapse
from features.datasets.corpus import write_corpus
from features.datasets.readers import read_dataset
from features.evaluate import methods
from features.evaluate.suites import Run
from features.store import Store
from features.train.scorer.outputs import model_file
from textlapse import demo
from textlapse.core.transcript import Cue, Transcript
from textlapse.errors import InputError
from textlapse.extract import embeddings
from textlapse.pace import Target
from textlapse.score import clip
from textlapse.video import probe

pytestmark = pytest.mark.model

VIDEO = "mine/a.mp4"
STEPS = ("a cat", "a cup of coffee")
TARGET = Target.resolve(24, speed=4)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    path, root = store.root / VIDEO, store.folder("features")
    path.parent.mkdir()
    demo.write_sample(
        path, photos=("coins", "cat", "rocket", "coffee"), seconds_each=6, size=(320, 180), fps=2
    )
    (path.parent / "labels.csv").write_text("video,start,end,sentence\na.mp4,6,12,a cat\n")
    write_corpus([read_dataset(path.parent)], {VIDEO: "unhashed"}, store.folder("corpus"))
    embeddings.embed_video(probe(path), root=root)
    [entry] = root.rglob("*.parquet")
    index = {"video": VIDEO, "extractor": "embeddings", "file": str(entry.relative_to(root))}
    pd.DataFrame([index]).to_parquet(root / "index.parquet")
    clip.load_model().save(model_file(store), clip.encoders())
    store.write_metrics("agent", {"ffnet": {}, "untrained": {}})
    return Run(store, "cpu", 0)


@pytest.mark.parametrize("style", ["fastforward", "timelapse", "skim"])
def test_the_evaluation_measures_the_plan_that_a_user_gets(run, style):
    job = methods.with_method(run.job([VIDEO], steps=STEPS, recording=run.sources([VIDEO])), f"clip+{style}")
    measured = methods.plan(job, TARGET)
    users = textlapse.plan(run.store.root / VIDEO, text="\n".join(STEPS), speed=4, style=style, device="cpu")
    assert all(step.found for step in measured.steps)
    assert (measured.segments, measured.steps) == (users.segments, users.steps)


def test_a_relevance_is_shared_between_styles_but_not_between_texts(run):
    job = run.job([VIDEO], steps=STEPS)
    one, other = (methods.with_method(job, name) for name in ("clip+fastforward", "clip+sas"))
    assert methods.score(one) is methods.score(other)
    assert methods.score(replace(one, steps=("a rocket",))).steps == ("a rocket",)


def test_narration_places_a_step_over_a_given_picture(run):
    step = "Whisk the eggs with the sugar until they are pale"
    stored = run.store.embeddings(VIDEO)
    given = {
        "embeddings": replace(stored, vectors=stored.vectors[:1].repeat(len(stored.time_s), axis=0)),
        "transcript": Transcript((Cue(17, 20, f"{step}."),)),
    }
    job = methods.with_method(run.job([], steps=(step,), features=given), "clip+fastforward")
    [primary] = (visit for visit in methods.score(job).visits if visit.primary)
    assert 15 <= primary.best_s <= 22


def test_an_untrained_method_is_left_out_and_an_unknown_one_refused(run):
    job = run.job([VIDEO], steps=STEPS)
    assert [methods.with_method(job, name) for name in ("ffnet", "untrained+agent")] == [None, None]
    for name in ("clip+slow", "fastforward", "clip+agent"):
        with pytest.raises(InputError, match=r"params\.yaml"):
            methods.with_method(job, name)
