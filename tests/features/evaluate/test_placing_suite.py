"""Two narrated recordings and two silent ones, in a folder that is for the default scorer alone."""

import pandas as pd
import pytest

from features.datasets.corpus import write_corpus
from features.datasets.readers import read_dataset
from features.evaluate.statistics import summarise
from features.evaluate.suites import Run, following, placing
from features.evaluate.trials import Trial
from features.extractors import extraction
from features.store import Store
from features.train.scorer.material import lacking, read_material
from features.train.scorer.outputs import model_file
from features.train.vdan.examples import training_videos
from textlapse import demo
from textlapse.core.transcript import Cue
from textlapse.extract import embeddings
from textlapse.score import clip
from textlapse.video import probe

SHOWN = {"a": ("cat", "coins"), "b": ("rocket", "coffee"), "talk": ("grass",) * 2, "seen": ("gravel",) * 2}
SAID = "Whisk the eggs with the sugar until they are pale."
OPTIONS = placing.Options(
    methods=["clip+fastforward"],
    speed=4,
    max_speed=25,
    layouts=["scorer_only"],
    alike={"name": "photos", "videos": ["set/?.mp4"], "words": "set/*"},
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    folder, root = store.root / "set", store.folder("features")
    folder.mkdir()
    labels, index = ["video,start,end,sentence,split"], []
    for name, photos in SHOWN.items():
        path = folder / f"{name}.mp4"
        demo.write_sample(path, photos=photos, seconds_each=6, size=(320, 180), fps=1)
        embeddings.embed_video(probe(path), root=root)
        entry = embeddings.cache.entry_path(path, embeddings.EXTRACTOR, root=root).relative_to(root)
        index.append({"video": f"set/{name}.mp4", "extractor": "embeddings", "file": str(entry)})
    for name in "ab":
        timed = zip(("0,6", "6,12"), SHOWN[name], strict=True)
        labels += [f"{name},{times},{demo.PHOTOS[photo].sentence},test" for times, photo in timed]
    labels += [f"talk,7,12,{SAID},test", f"seen,0,6,{SAID},train"]
    (folder / "labels.csv").write_text("\n".join(labels))
    (folder / "talk.srt").write_text(f"1\n00:00:07,000 --> 00:00:10,000\n{SAID}\n")
    write_corpus([read_dataset(folder, ["set"])], {}, store.folder("corpus"))
    pd.DataFrame(index).to_parquet(root / "index.parquet")
    clip.load_model().save(model_file(store), clip.encoders())
    return Run(store, "cpu", 0)


@pytest.mark.model
def test_subtitles_reach_a_job_on_its_own_timeline(run):
    assert run.job(["set/a.mp4", "set/talk.mp4"]).transcript.lines == (Cue(19, 22, SAID),)


@pytest.mark.model
def test_such_a_folder_feeds_nothing_else(run):
    video = run.store.file("set/a.mp4")
    others = ["saliency", "regions", "faces", "activity", "motion"]
    assert not any(extraction(name).wanted(video) for name in others)
    assert training_videos(run.store, 0) == list(following.labelled_cases(run, {"own": 10})) == []
    assert read_dataset(run.store.root / "set", ["another"]).layout == "own"


@pytest.mark.model
def test_too_little_training_data_is_named(run):
    assert "subtitles" in lacking(read_material(run.store, "cpu", 0), film_s=60)


@pytest.mark.model
def test_a_refused_text_counts_as_not_found(run):
    trial = Trial(("set/a.mp4",), ("...",), (((0, 6),),))
    _, ours = placing.measure(placing.Case("a", {("set", "a"): [trial]}), run, OPTIONS)
    assert (ours["present"], ours["found"], ours["on_topic"]) == pytest.approx((1, 0, 0.5))


@pytest.mark.model
def test_the_suite_gives_each_figure_beside_the_baseline(run):
    rows = [row for case in placing.cases(run, OPTIONS) for row in placing.measure(case, run, OPTIONS)]
    summary = summarise(pd.DataFrame(rows), placing.MEASURES, placing.BASELINE, 10, 0)
    figures = summary.set_index(["benchmark", "method", "measure"]).value.sort_index()
    even, ours = (figures["set", method] for method in ("even+uniform", "clip+fastforward"))
    # The lone step of the narrated video misses the middle.
    assert (even.placed_right, even.wrongly_found) == (80, 100)
    assert even.gap_closed == pytest.approx(0, abs=1e-6)
    assert ours.placed_right >= 80
    assert ours.wrongly_found < 50
    assert ours.largest_gap >= abs(ours.confidence - ours.right_of_found) - 1e-6
    assert figures["photos alike", "clip+fastforward", "wrongly_found_at_85"] == 0
    assert figures["set under other talk", "clip+fastforward", "placed_right"] == 100
    assert figures["set over other pictures", "even+uniform", "placed_right"] == 0
