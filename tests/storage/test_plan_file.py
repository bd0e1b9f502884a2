import json
import os
from dataclasses import replace

import pytest

from textlapse import InputError, Plan, Segment, Step, read_plan, write_plan

# Users keep such files: this one must open in every release.
VERSION_1 = {
    "version": 1,
    "sources": ["pie.mp4"],
    "segments": [{"start": 0, "end": 40, "speed": 20}, {"start": 50.0, "end": 55.0, "speed": 2.5}],
    "steps": [{"text": "Sauté the leeks.", "found": True, "spans": [[50.0, 55.0]]}],
    "relevance": {"time_s": [0.5, 1.5], "score": [0.25, 0.5]},
}


def saved(folder, encoding="utf-8", **changes):
    path = folder / "plan.json"
    text = json.dumps({**VERSION_1, **changes}, ensure_ascii=False, indent=2)
    path.write_text(text, encoding=encoding, newline="\r\n")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_version_1_opens_however_an_editor_saved_it(tmp_path, encoding):
    plan = read_plan(saved(tmp_path, encoding, my_own_note="ignored"))
    assert plan.sources == (tmp_path / "pie.mp4",)
    assert plan.segments == (Segment(0, 40, 20), Segment(50, 55, 2.5))
    assert plan.steps == (Step("Sauté the leeks.", True, ((50, 55),)),)
    assert plan.relevance.score == (0.25, 0.5)
    assert plan.length_s == 4
    assert (plan.fits, plan.steps[0].confidence, plan.steps[0].unsure) == (True, None, False)


def test_answers_survive_saving(tmp_path):
    steps = Step("Fry.", True, ((50, 55),), 0.55, ((51, 53), (2, 6))), Step("Boil.", False, (), 0, ((8, 9),))
    plan = replace(read_plan(saved(tmp_path)), steps=steps, fits=False)
    write_plan(plan, tmp_path / "again.json")
    assert read_plan(tmp_path / "again.json") == plan
    assert json.loads((tmp_path / "again.json").read_text("utf-8"))["version"] == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2.5}]", "2.5,},]"),
        ('"segments"', '// Slower at the end.\n/* {"start": 0}, */ "segments"'),
        ('"speed": 2.5', '"speed": "2.5"'),
        ('"version": 1', '"version": "1"'),
    ],
)
def test_a_plan_edited_by_hand_is_the_same_plan(tmp_path, old, new):
    assert old in json.dumps(VERSION_1)
    (tmp_path / "edited.json").write_text(json.dumps(VERSION_1).replace(old, new))
    assert read_plan(tmp_path / "edited.json") == read_plan(saved(tmp_path))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("20}, {", "20, ", '"start" is given twice'),
        ("20}, {", "20} {", """"speed": 20} {"start".*Expecting ','"""),
        ('"end": 40', "\u201cend\u201d: 40", "quotes must be straight"),
        ('"end": 40', '"end": 0:40', "times in seconds"),
        ("pie.mp4", r"clips\pie.mp4", "in place of each backslash"),
        ("pie.mp4", r"clips\tart.mp4", "in place of each backslash"),
    ],
)
def test_a_slip_of_the_hand_is_named(tmp_path, old, new, message):
    (tmp_path / "plan.json").write_text(json.dumps(VERSION_1).replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        read_plan(tmp_path / "plan.json")


def test_what_only_looks_like_a_comment_stays(tmp_path):
    text = 'Mix 1//2 cup, /* "well" */,]'
    assert read_plan(saved(tmp_path, steps=[{"text": text, "found": False}])).steps[0].text == text


def test_times_map_both_ways_across_a_cut(tmp_path):
    plan = read_plan(saved(tmp_path))
    assert plan.source_time([0, 1, 2, 3]).tolist() == [0, 20, 50, 52.5]
    assert plan.output_time([20, 45, 52.5, 99]).tolist() == [1, 2, 3, 4]


def test_a_plan_survives_saving_whatever_its_file_names(tmp_path):
    names = (tmp_path / 'a "b" é日本.mp4', tmp_path.parent / os.fsdecode(b"caf\xe9.mp4"))
    plan = replace(read_plan(saved(tmp_path)), sources=names)
    write_plan(plan, tmp_path / "again.json")
    assert read_plan(tmp_path / "again.json") == plan


def test_a_plan_moves_with_its_folder(tmp_path):
    (tmp_path / "old").mkdir()
    write_plan(Plan((tmp_path / "old/clips/a.mp4",), (Segment(0, 1, 1),)), tmp_path / "old/plan.json")
    (tmp_path / "old").rename(tmp_path / "new")
    assert read_plan(tmp_path / "new/plan.json").sources == (tmp_path / "new/clips/a.mp4",)


def test_a_plan_can_be_built_from_names_and_another_plans_times(tmp_path):
    start_s = read_plan(saved(tmp_path)).source_time(1.0)
    write_plan(Plan((str(tmp_path / "pie.mp4"),), (Segment(start_s, 30, 2),)), tmp_path / "own.json")
    assert read_plan(tmp_path / "own.json") == Plan((tmp_path / "pie.mp4",), (Segment(20, 30, 2),))


def test_writing_replaces_neither_a_video_nor_a_good_plan_with_a_bad_one(tmp_path):
    (tmp_path / "pie.mp4").write_text("precious")
    plan = read_plan(saved(tmp_path))
    with pytest.raises(InputError, match="also an input"):
        write_plan(plan, tmp_path / "pie.mp4")
    with pytest.raises(InputError, match="one segment"):
        write_plan(replace(plan, segments=()), tmp_path / "plan.json")
    assert (tmp_path / "pie.mp4").read_text() == "precious"
    assert read_plan(tmp_path / "plan.json") == plan


def step(**fields):
    return {"steps": [{"text": "a", "found": True, **fields}]}


def segments(*rows):
    return {"segments": [dict(zip(("start", "end", "speed"), row, strict=False)) for row in rows]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "needs a newer textlapse"),
        ({"sources": []}, "at least one source"),
        ({"sources": [3]}, r"sources\[0\]"),
        ({"sources": ["a\0.mp4"]}, "no file name can"),
        (segments(), "one segment"),
        (segments((0, 5)), r"missing required field `speed`.*segments\[0\]"),
        (segments((0, 5, "2x")), r"segments\[0\].speed"),
        (segments((0, 5, 0)), r"segments\[0\] has speed 0"),
        (segments((0, 5, float("nan"))), "has speed nan"),
        (segments((0, 5, 1e308)), "no length"),
        (segments((5, 5, 1)), "runs from 5 to 5"),
        (segments((0, 5, 1), (4, 9, 1)), r"segments\[1\] starts at 4"),
        ({"steps": [{"text": "a", "found": True, "spans": [[3, 1]]}]}, r"steps\[0\]"),
        (step(confidence=55), r"steps\[0\] has confidence 55, which is not from 0 to 1"),
        (step(confidence=float("nan")), "has confidence nan"),
        (step(confidence="high"), r"steps\[0\].confidence"),
        (step(candidates=[[1, 2], [3, 1]]), r"steps\[0\] has a candidate"),
        (step(candidates=[12.5]), r"steps\[0\].candidates\[0\]"),
        ({"fits": "maybe"}, "fits"),
    ],
)
def test_a_malformed_plan_is_refused_with_the_place(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_plan(saved(tmp_path, **changes))


@pytest.mark.parametrize("content", [b"", b'{"version": 1', b"\0\0\0 ftypisom\xff", b"[" * 9999, b"[1]"])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "plan.json").write_bytes(content)
    with pytest.raises(InputError, match=r"not valid JSON|not a plan|not plain text"):
        read_plan(tmp_path / "plan.json")


def test_a_video_given_as_a_plan_is_sent_to_make(tmp_path):
    (tmp_path / "cook.MP4").write_bytes(bytes(100))
    with pytest.raises(InputError, match="is a video, not a plan"):
        read_plan(tmp_path / "cook.MP4")
