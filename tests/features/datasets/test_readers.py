import json

import numpy as np
import pandas as pd
import pytest

from features.datasets.corpus import write_corpus
from features.datasets.readers import dataset_folders, read_dataset
from features.store import Store
from tests import media
from textlapse.errors import InputError


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content.to_parquet(folder / name)
        elif isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture
def corpus_of(tmp_path):
    def read(files):
        lay_out(tmp_path / "set", files)
        store = Store(tmp_path)
        write_corpus([read_dataset(tmp_path / "set")], {}, store.folder("corpus"))
        return store

    return read


def listed(store, table, *columns):
    return list(store.table(table)[list(columns)].itertuples(index=False, name=None))


def test_youcook2_counts_absent_videos_and_keeps_their_labels(corpus_of):
    entry = {"duration": 9.5, "recipe_type": "101", "annotations": [{"segment": [1, 4], "sentence": "stir"}]}
    labels = {"database": {"a": entry | {"subset": "validation"}, "b": entry | {"subset": "training"}}}
    thumbnail = {"raw_videos/validation/101/a.jpg": ""}
    store = corpus_of(
        {"youcookii_annotations_trainval.json": labels, "raw_videos/validation/101/a.mkv": ""} | thumbnail
    )
    assert listed(store, "videos", "video", "layout", "split", "medium") == [
        ("set/a", "youcook2", "val", "video")
    ]
    assert listed(store, "skipped", "video", "split", "cause") == [("set/b", "train", "absent")]
    assert listed(store, "spans", "video", "end_s", "sentence") == [
        ("set/a", 4, "stir"),
        ("set/b", 4, "stir"),
    ]


def test_coin(corpus_of):
    steps = [{"segment": [3.0, 9.0], "label": "fold"}]
    entry = {"subset": "testing", "class": "MakeKite", "duration": 20.0, "annotation": steps}
    store = corpus_of({"COIN.json": {"database": {"-x": entry}}, "videos/7/-x.mp4": ""})
    assert listed(store, "videos", "video", "split", "category") == [("set/-x", "test", "MakeKite")]
    assert listed(store, "spans", "start_s", "end_s", "sentence") == [(3, 9, "fold")]


def test_charades_takes_embeddings_only_for_absent_videos(corpus_of):
    vectors = list(np.eye(3, dtype=np.float16))
    given = pd.DataFrame({"video_id": ["A", "A", "B"], "time_s": [0.0, 1.0, 0.0], "embedding": vectors})
    labels = {"charades_sta_test.txt": "A 0.5 1.5##sits.\n", "charades_sta_train.txt": "B 0 1##runs.\n\n"}
    store = corpus_of(labels | {"clip_b32.parquet": given, "Charades_v1/B.mp4": ""})
    assert listed(store, "videos", "split", "medium") == [("test", "table"), ("train", "video")]
    embeddings = store.embeddings("set/A")
    assert (embeddings.duration_s, embeddings.vectors.tolist()) == (2, [[1, 0, 0], [0, 1, 0]])
    assert store.rows("given_embeddings", "set/B").empty


def test_msrvtt_joins_its_two_label_files(corpus_of):
    def info(video_id, split):
        video = {"video_id": video_id, "category": 3, "split": split}
        return {"videos": [video], "sentences": [{"video_id": video_id, "caption": split}]}

    text = [{"sentence": "here", "clip": 0}, {"sentence": "gone", "clip": None}]
    store = corpus_of(
        {
            "train_val_videodatainfo.json": info("video0", "validate"),
            "test_videodatainfo.json": info("video1", "test"),
            "programmes.json": [{"id": "p", "kind": "loose", "clips": ["video1"], "text": text}],
            "TrainValVideo/video0.mp4": "",
            "TestVideo/video1.mp4": "",
        }
    )
    assert listed(store, "videos", "video", "split") == [("set/video1", "test"), ("set/video0", "val")]
    assert store.rows("captions", "set/video0").sentence.tolist() == ["validate"]
    assert store.table("programmes").clips[0].tolist() == [0, -1]


def test_vatex_passes_over_clips_without_captions(corpus_of):
    store = corpus_of(
        {
            "vatex_validation_v1.0.json": [{"videoID": "a_000011_000021", "enCap": ["one", "two"]}],
            "vatex_public_test_without_annotations.json": [{"videoID": "b_000000_000010"}],
            "a_000011_000021.mp4": "",
        }
    )
    assert listed(store, "videos", "video", "split") == [("set/a_000011_000021", "val")]
    assert store.table("captions").sentence.tolist() == ["one", "two"]


def test_coco(corpus_of):
    labels = {
        "images": [{"id": 9, "file_name": "009.jpg"}],
        "annotations": [{"image_id": 9, "caption": "A bus. "}],
    }
    store = corpus_of({"annotations/captions_train2017.json": labels, "train2017/009.jpg": ""})
    assert listed(store, "videos", "video", "split", "medium") == [("set/009", "train", "photo")]
    assert listed(store, "captions", "video", "sentence") == [("set/009", "A bus.")]


def test_flickr8k_follows_its_split_lists(corpus_of):
    tokens = "a.jpg#0\tA dog .\na.jpg#1\tA pup .\nb.jpg#0\tA cat .\nc.jpg.1#0\tA slip .\n"
    photos = {"Flicker8k_Dataset/a.jpg": "", "Flicker8k_Dataset/b.jpg": "", "__MACOSX/a.jpg": ""}
    store = corpus_of({"Flickr8k.token.txt": tokens, "Flickr_8k.devImages.txt": "a.jpg\n"} | photos)
    assert listed(store, "videos", "video", "split") == [("set/a", "val"), ("set/b", "all")]
    assert "Flicker8k_Dataset" in store.table("videos").path[0]
    assert len(store.rows("captions", "set/a")) == 2


def test_tvsum_spreads_scores_over_the_video(corpus_of, tmp_path):
    video = media.make(tmp_path / "four-seconds.mp4", media.PATTERN).read_bytes()
    info = 'category\tvideo_id\ttitle\turl\tlength\nVT\tv\t"Tyres\tu\t0:04\n'
    scores = "v\tVT\t1,1,1,5\nv\tVT\t2,2,2,2\n"
    store = corpus_of(
        {"ydata-tvsum50-info.tsv": info, "ydata-tvsum50-anno.tsv": scores, "video/v.mp4": video}
    )
    assert listed(store, "videos", "split", "title") == [("all", '"Tyres')]
    spans = store.table("spans")[["start_s", "end_s", "rating", "rater"]].astype(float)
    assert spans.to_numpy() == pytest.approx(np.array([[0, 3, 1, 0], [3, 4, 5, 0], [0, 4, 2, 1]]))


def test_youtube_highlights_undoes_the_quantisation(corpus_of):
    stream = np.array([0, 5, 15], np.uint8)
    clip = {"video_id": "v", "domain": "dog", "split": "val", "start_s": 0.0, "end_s": 3.0, "highlight": True}
    store = corpus_of({"i3d.parquet": pd.DataFrame([clip | {"appearance": stream, "motion": stream}])})
    assert store.table("given_streams").motion[0] == pytest.approx([0, 1.6 / 9, 1.6], abs=1e-3)
    assert listed(store, "spans", "rating") == [(1,)]


@pytest.mark.parametrize(
    "labels",
    [
        b'video,start,end,sentence,rating\ntrip/a.mp4,61.5,70,"Stir, then wait",4.5\n',
        b"\xef\xbb\xbfVideo;Start; End; Sentence; Rating\r\na;1:01,5;0:01:10;Stir, then wait;4,5\r\n;;;;\r\n",
        b"video\tstart\tend\tsentence\trating\tnote\ntrip\\a.mp4\t61.5\t70\tStir, then wait\t4.5\n",
        b"sep=;\nLabels\nvideo;start (s);end;sentence;rating\nA.MP4;6,15E+01;70;Stir,\xa0then wait;4,5",
        b',video,start,end,sentence,rating\n0,a,"61,5",1m10s,"Stir, then wait" ,"4,5"\n',
    ],
)
def test_own_labels_as_spreadsheets_save_them(corpus_of, labels):
    store = corpus_of({"labels.csv": labels, "trip/a.mp4": "", "trip/._a.mp4": "", "b.MOV": ""})
    assert listed(store, "videos", "video", "split") == [("set/b.MOV", "all"), ("set/trip/a.mp4", "all")]
    columns = ["video", "start_s", "end_s", "sentence", "rating"]
    assert listed(store, "spans", *columns) == [("set/trip/a.mp4", 61.5, 70, "Stir, then wait", 4.5)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a.mp4,5,2,x,", "line 2: the span ends at 2"),
        ("a.mp4,soon,2,x,", "line 2: Cannot read 'soon' as a time"),
        ("a.mp4,1,2,,", "no label"),
        ("a.mp4,1,2,x,train\na.mp4,3,4,y,test", "line 3: a.mp4 is in two splits"),
        ("a.mp4,1,2,x,trian", "the split 'trian'"),
        ("a,1,2,x,", "could be a.mov or a.mp4"),
        ("a.mp4,1,2,one, two, three,", "more cells than columns"),
        ('a.mp4,1,2,"Stir,\na.mp4,3,4,Serve,', "line 2: a double quote is not closed"),
        ('a.mp4,1,"1,200",x,', "'1,200' can be read in two ways"),
    ],
)
def test_faults_in_own_labels_are_named(corpus_of, rows, message):
    with pytest.raises(InputError, match=message):
        corpus_of({"labels.csv": f"video,start,end,sentence,split\n{rows}\n", "a.mp4": "", "a.mov": ""})


def test_own_labels_find_a_name_as_macos_stores_it(corpus_of):
    store = corpus_of({"Labels.CSV": "video,start,end\ncaf\xe9.mp4,3,8\n".encode(), "cafe\u0301.mp4": ""})
    assert listed(store, "spans", "video") == listed(store, "videos", "video") == [("set/cafe\u0301.mp4",)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("labels.xlsx", "PK", "Save it as CSV"),
        ("labels.csv", "a.mp4,1,2\n", "no header"),
        ("labels.csv", "video,start (ms),end (ms)\na.mp4,1000,2000\n", "there is no start"),
        ("labels.csv", "video,start,end,end\na.mp4,1,2,3\n", "two columns named end"),
        ("labels.csv", "video,start,end\na.mp4,00:01:00,00:03:00\n", "takes 00:03 for hours and minutes"),
        ("labels.csv", "video,start,end\nabsent.mp4,00:10:00,00:20:00\n", "00:20:00 is ambiguous"),
        ("labels.csv", "video,start,end\na.mp4,00:00:01,00:03:00\n", "past the video's end"),
    ],
)
def test_own_labels_that_would_be_misread_are_refused(corpus_of, tmp_path, name, content, message):
    video = media.make(tmp_path / "a.mp4", media.PATTERN)
    with pytest.raises(InputError, match=message):
        corpus_of({name: content, "a.mp4": video.read_bytes()})


def test_a_bare_list_of_moments_is_of_liked_ones(corpus_of):
    store = corpus_of({"labels.csv": "video,start,end\na.mp4,3,8\n", "a.mp4": ""})
    assert listed(store, "spans", "start_s", "end_s", "rating") == [(3, 8, 1)]


def test_a_name_that_parquet_cannot_hold_is_skipped(corpus_of):
    store = corpus_of({"caf\udce9.mp4": "", "café.mp4": ""})
    assert listed(store, "videos", "video") == [("set/café.mp4",)]
    assert "not UTF-8" in store.table("skipped").cause.item()


def test_a_damaged_label_file_names_its_layout(corpus_of):
    with pytest.raises(InputError, match="does not follow the coin layout"):
        corpus_of({"COIN.json": '{"database": {'})


def test_the_data_is_one_set_or_a_folder_of_them(tmp_path):
    lay_out(
        tmp_path, {"many/x/labels.csv": "", "many/x/day/a.mp4": "", "many/y/b.mp4": "", "many/README.md": ""}
    )
    assert [folder.name for folder in dataset_folders(tmp_path / "many")] == ["x", "y"]
    assert dataset_folders(tmp_path / "many/x") == [tmp_path / "many/x"]
    assert dataset_folders(tmp_path / "many/y") == [tmp_path / "many/y"]
