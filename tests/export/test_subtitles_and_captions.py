import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import textlapse
from tests import media
from textlapse.core.plan import Plan, Segment, Step
from textlapse.core.transcript import Cue
from textlapse.export import fonts, lettering
from textlapse.export.captions import caption_times
from textlapse.export.subtitles import retimed

SRT = "1\n00:00:00,200 --> 00:00:01,000\nRushed.\n\n2\n00:00:02,500 --> 00:00:03,500\nHeard.\n"
SEGMENTS = (Segment(0, 2, 10), Segment(2, 4, 1))


@pytest.fixture
def video(tmp_path):
    return media.make(tmp_path / "in.mp4", "-f lavfi -i color=0x3070b0:s=320x180:r=10:d=4")


def track(path):
    """The start, duration and text of each line, as they are stored."""
    if not any(stream["codec_name"] == "mov_text" for stream in media.describe(path)["streams"]):
        return None
    listing = media.ffmpeg("-i {} -map 0:s:0 -c copy -f framecrc -", path).decode().splitlines()
    data, lines = media.ffmpeg("-i {} -map 0:s:0 -c copy -f data -", path), []
    for row in (line.split(",") for line in listing if not line.startswith("#")):
        sample, data = data[: int(row[4])], data[int(row[4]) :]
        lines += [(int(row[2]), int(row[3]), sample[2:].decode())] if sample[2:] else []
    return lines


@pytest.mark.model
def test_a_saved_plan_carries_subtitles_to_the_result(video, tmp_path):
    video.with_suffix(".en.srt").write_text(SRT)
    plan = textlapse.plan(video, tmp_path / "plan.json", text="a blue wall", length=3)
    assert [cue.text for cue in plan.subtitles] == ["Rushed.", "Heard."]
    video.with_suffix(".en.srt").unlink()
    document = json.loads((tmp_path / "plan.json").read_text())
    (tmp_path / "plan.json").write_text(json.dumps(document | {"segments": list(map(vars, SEGMENTS))}))
    textlapse.render(tmp_path / "plan.json", tmp_path / "out.mp4")
    assert track(tmp_path / "out.mp4") == [(700, 1000, "Heard.")]


@pytest.mark.model
def test_a_plan_does_not_keep_the_words_of_a_dropped_stretch(video):
    video.with_suffix(".srt").write_text(SRT)
    plan = textlapse.plan(video, text="a blue wall", length=2, drop=[(0, 1)])
    assert [cue.text for cue in plan.subtitles] == ["Heard."]


@pytest.mark.model
def test_a_plan_that_names_none_takes_the_sources_unless_told_not_to(video, tmp_path):
    video.with_suffix(".srt").write_text(SRT)
    textlapse.render(Plan((video,), SEGMENTS), tmp_path / "with.mp4")
    textlapse.render(Plan((video,), SEGMENTS), tmp_path / "without.mp4", subtitles=False)
    assert track(tmp_path / "with.mp4") == [(700, 1000, "Heard.")]
    assert track(tmp_path / "without.mp4") is None
    assert textlapse.plan(video, text="a blue wall", length=3, subtitles=False).subtitles == ()


def test_a_subtitle_stays_text(video, tmp_path):
    text = "{\\an8} <b>寿司</b> \\N 100%s\nsecond line"
    textlapse.render(Plan((video,), SEGMENTS, subtitles=(Cue(2, 4, text),)), tmp_path / "out.mp4")
    assert track(tmp_path / "out.mp4") == [(200, 2000, text)]


def test_control_characters_reach_no_subtitle_or_caption():
    cues = [Cue(0, 2, "Go\x1b \u202eleft\u202c\r\nnow\x07"), Cue(2, 4, "\x1b")]
    assert retimed(Plan((), (Segment(0, 4, 1),)), cues, 4) == [Cue(0, 2, "Go left\nnow")]
    assert np.array_equal(*(lettering.letter(text, (640, 360)) for text in (cues[0].text, "Go left now")))


def test_at_normal_speed_every_line_is_kept_as_it_was():
    cues = [Cue(0, 0.5, "How are you?"), Cue(0.5, 1.5, "x" * 60), Cue(3, 4, "Fine.")]
    assert retimed(Plan((), (Segment(0, 4, 1),)), cues, 4) == cues
    # A line that is cut into does not hold up the next.
    assert retimed(Plan((), (Segment(0.75, 1.5, 1), Segment(3, 4, 1))), cues, 1.75) == [
        Cue(0.75, 1.75, "Fine.")
    ]


@pytest.mark.parametrize("kept", [[(0, 7)], [(1, 8)], [(0, 4), (4.5, 8)]])
def test_a_line_that_is_partly_cut_out_is_left_out(kept):
    cues = [Cue(0, 8, "The code is 4711.")]
    plan = Plan((), tuple(Segment(*span, 1) for span in kept))
    assert retimed(plan, cues, plan.length_s) == []


def test_a_line_that_is_partly_hurried_or_ends_a_rounding_late_is_kept():
    plan = Plan((), (Segment(0, 6, 1), Segment(6, 7.999, 20)))
    assert retimed(plan, [Cue(0, 8, "All of it.")], plan.length_s) == [Cue(0, 6, "All of it.")]


@pytest.mark.parametrize("seed", range(20))
def test_every_line_that_is_kept_can_be_read(seed):
    random = np.random.default_rng(seed)
    edges = np.cumsum(random.uniform(1, 12, 30)).tolist()
    segments = [Segment(*span, random.choice([1, 1.9, 2.4, 30])) for span in pairwise(edges)]
    plan = Plan((), tuple(segment for segment in segments if random.random() < 0.9))
    cues = [Cue(at, at + 3, f"{at:<{random.integers(5, 60)}}") for at in range(0, 200, 3)]
    kept = retimed(plan, cues, plan.length_s)
    assert kept
    assert all(one.end <= other.start for one, other in pairwise(kept))
    for cue in kept:
        assert cue.end - cue.start >= len(cue.text) / 25 - 0.11
        said_s = plan.output_time([int(cue.text), int(cue.text) + 3])
        assert said_s[0] <= cue.start <= said_s[1] + 0.5


@pytest.mark.parametrize("steady", [False, True])
def test_a_caption_is_drawn_only_while_its_step_plays(video, tmp_path, steady):
    steps = (Step("Sauté 1½ cups {\\an8} %s", True, ((2, 4),)), Step("Absent", False))
    plan = Plan((video,), (Segment(0, 4, 1 if steady else 0.5),), steps, steady)
    textlapse.render(plan, tmp_path / "out.mp4", captions=True)
    pictures = media.pictures(tmp_path / "out.mp4").astype(int)
    before, during = pictures[len(pictures) // 4], pictures[3 * len(pictures) // 4]
    assert np.abs(before - [0x30, 0x70, 0xB0]).max() < 8
    assert (during[:40].min(axis=2) > 170).sum() > 40
    assert np.abs(during[40:] - before[40:]).max() < 8


def test_captions_stay_long_enough_and_never_overlap():
    spans = [((0, 0.5), (1, 2)), ((3, 3.1),), ((3.1, 5),), ((12, 14),)]
    plan = Plan((), (Segment(0, 10, 1),), tuple(Step("step", True, own) for own in spans))
    assert caption_times(plan) == [(0, 2.5, 0), (3.1, 5, 2)]
    assert caption_times(replace(plan, steps=())) == []


@pytest.mark.parametrize("size", [(1920, 1080), (180, 320), (64, 36)])
@pytest.mark.parametrize("text", ["word " * 300, "W" * 300, "a\0b\nc\udc80", ""])
def test_any_text_fits_the_width(text, size):
    height, width = lettering.letter(text, size).shape
    assert width <= size[0]
    assert height % 2 == width % 2 == 0


@pytest.fixture
def own_fonts(tmp_path, monkeypatch):
    """The user's folder of fonts, which is the only one."""
    monkeypatch.setattr(fonts, "_folders", lambda: [tmp_path])
    monkeypatch.setattr(fonts, "installed", fonts.installed.__wrapped__)
    return tmp_path


def install(path, signs):
    """A font that has only these characters, each a solid square."""
    builder = pytest.importorskip("fontTools.fontBuilder").FontBuilder(1000)
    pen = pytest.importorskip("fontTools.pens.ttGlyphPen").TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 700), (900, 700), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "square"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, signs), "square"))
    builder.setupGlyf({"square": pen.glyph(), ".notdef": pen.glyph()})
    builder.setupHorizontalMetrics({"square": (1000, 0), ".notdef": (300, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem})
    builder.save(path)


def test_any_fonts_that_have_the_characters_are_used_together(own_fonts, caplog):
    (own_fonts / "Damaged.ttf").write_text("no font")
    install(own_fonts / "Chinese.TTF", "切洋葱")
    install(own_fonts / "Thai.otf", "กข")
    number, whole = (lettering.letter(text, (1760, 880)) for text in ("1. ", "1. 切洋葱กข"))
    assert whole.sum() - number.sum() == pytest.approx(5 * 0.9 * 0.7 * 40**2, rel=0.1)
    assert not caplog.records


def test_a_long_text_without_spaces_fills_its_lines(own_fonts):
    install(own_fonts / "Chinese.ttf", "切")
    ink = lettering.letter("1. " + "切" * 500, (1760, 880))
    assert ink.sum() > 3 * 30 * 0.9 * 0.7 * 40**2


def test_with_no_system_font_a_caption_is_spelt_plainly(monkeypatch):
    monkeypatch.setattr(fonts, "installed", list)
    assert np.array_equal(lettering.letter("Phở 1⅓", (640, 360)), lettering.letter("Pho 1 1/3", (640, 360)))
