import base64
import os
import re
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests import media
from textlapse import render
from textlapse.core.plan import Curve, Plan, Segment, Step
from textlapse.errors import InputError
from textlapse.export.report import write_report

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 340, "height": 700}
NAME = "<img src=x> {{ 7 }} & é.mp4"
MARKUP = '</script><script>document.title = "ran"</script> <b>&amp;</b> ' + "long" * 40
OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
OFFLINE += "--disable-component-update --disable-sync"


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    """Twenty numbered seconds in eleven, with 10 s to 12 s cut out."""
    path = tmp_path_factory.mktemp("secret-folder") / NAME
    media.numbered(path, "-f lavfi -i sine=d=20 -g 30 -preset ultrafast", seconds=20)
    steps = (
        Step("Chop the onions.", True, ((4, 8),)),
        Step("Feed the cat.", False),
        Step("Wash up.", True, ((10.5, 11.5),)),
        Step(MARKUP, True, ((12, 13), (14, 15), (16, 17), (18, 19))),
    )
    segments = (Segment(0, 4, 4), Segment(4, 8, 1), Segment(8, 10, 1), Segment(12, 20, 2))
    return Plan((path,), segments, steps, relevance=Curve((0, 6, 20), (0.1, 0.9, 0.2)))


@pytest.fixture(scope="module")
def report(plan):
    return written(plan, plan.sources[0].parent)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE.split())


@pytest.fixture
def opened(browser):
    """Opens a report offline, and fails the test if the page complains or asks for anything."""
    faults = []

    def open_report(path, viewport=DESKTOP, **options):
        page = browser.new_page(viewport=viewport, offline=True, **options)
        own = (path.as_uri(), "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(path.as_uri())
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert not faults


def written(plan, folder):
    write_report(plan, folder / "report.html")
    return folder / "report.html"


def embedded(report, kind):
    return [base64.b64decode(data) for data in re.findall(f'"data:{kind};base64,([^"]+)', report.read_text())]


def preview(report):
    path = report.with_suffix(".mp4")
    path.write_bytes(*embedded(report, "video/mp4"))
    return path


def frame_after_click(page, target, **where):
    """The number in the picture where a click lands, on another frame. It is held still to read it."""
    page.wait_for_function("() => document.querySelector('video').readyState >= 2", timeout=60_000)
    page.evaluate("""() => {
        const video = document.querySelector("video");
        const before = video.currentTime;
        video.playbackRate = 0;
        // The picture changes some time after `seeked`, so this waits for the frame of the new time itself.
        window.landed = new Promise((done, fail) => {
            const shown = (_, { mediaTime }) => {
                const frames = (video.currentTime - mediaTime) * video.dataset.fps;
                if (video.currentTime !== before && frames > -0.01 && frames < 0.99) done();
                else video.requestVideoFrameCallback(shown);
            };
            video.requestVideoFrameCallback(shown);
            setTimeout(fail, 60_000, "The click showed no other frame");
        });
    }""")
    target.click(**where)
    rgba = page.evaluate("""async () => {
        await landed;
        const canvas = new OffscreenCanvas(64, 32).getContext("2d");
        canvas.drawImage(document.querySelector("video"), 0, 0, 64, 32);
        return canvas.getImageData(0, 0, 64, 32).data.join();
    }""")
    return media.numbers(np.array(rgba.split(","), int).reshape(1, 32, 64, 4))[0]


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
@pytest.mark.sweep
def test_a_click_on_a_step_shows_it_in_the_preview(report, opened, viewport, scheme):
    page = opened(report, viewport, color_scheme=scheme)
    assert frame_after_click(page, page.get_by_text("longlong")) == 12 * 30
    expect(page.locator("video")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("video")).to_have_js_property("paused", False)
    expect(page.locator(".step[aria-current]")).to_contain_text("longlong")
    expect(page.locator("#readout")).to_have_text("0:12 in the source, at 2\N{MULTIPLICATION SIGN}")
    assert frame_after_click(page, page.get_by_text("Chop the onions.")) == 4 * 30
    page.get_by_text("1 more").click()
    assert frame_after_click(page, page.locator("details .time")) == 18 * 30
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    red = int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
    assert (red < 128) == (scheme == "dark")


def test_a_click_on_a_cut_in_the_chart_goes_to_what_follows(report, opened):
    page = opened(report)
    assert frame_after_click(page, page.locator(".cut"), force=True) == 12 * 30


def test_steps_and_names_are_shown_as_text_even_with_scripts_off(report, opened):
    page = opened(report, java_script_enabled=False)
    assert page.title() == f"{NAME} · textlapse"
    assert page.locator("h1").inner_text() == NAME
    assert page.locator(".step .title span").all_inner_texts() == [
        "Chop the onions.",
        "Feed the cat.",
        "Wash up.",
        MARKUP,
    ]
    assert page.locator(".verdict").all_inner_texts() == ["Found", "Not found", "Found", "Found"]
    assert page.locator("#misfit, .candidates").count() == 0
    times = [text.replace("\N{EN DASH}", "-") for text in page.locator("td").all_inner_texts()[:4]]
    assert times == ["0:04-0:08", "0:01-0:05", "0:10.5-0:11.5", "cut out"]
    assert page.locator("#relevance, #speed").count() == 2


def test_sure_unsure_and_not_found_differ_in_words_and_a_candidate_plays(plan, opened, tmp_path):
    steps = (
        Step("Chop.", True, ((0, 4),), 0.9, ((1, 3), (14, 16))),
        Step("Preheat.", False, (), 0, ((2, 4),)),
        Step("Fry.", True, ((4, 8),), 0.55, ((5, 7), (36, 38), (10.5, 11.5))),
    )
    segments = (*plan.segments, Segment(20, 40, 2))
    report = written(Plan(plan.sources * 2, segments, steps, fits=False), tmp_path)
    page = opened(report, PHONE)
    assert page.locator("body").inner_text().startswith("The text does not fit the video.")
    assert page.locator(".verdict").all_inner_texts() == ["Sure", "Not found", "Unsure: 55% likely"]
    assert page.locator("dd").all_inner_texts()[-2:] == ["2 of 3", "1"]
    assert page.locator(".bar b").all_text_contents() == ["1", "3?"]
    chosen, other, cut = page.locator(".candidates > div").all()
    expect(other).to_contain_text(f"0:36\N{EN DASH}0:38 {NAME} 0:16-0:18")
    expect(cut).to_contain_text("(cut out)")
    assert cut.locator("img, button").count() == 0
    assert frame_after_click(page, other.locator(".time")) == 16 * 30
    assert frame_after_click(page, chosen.locator(".thumbnail")) == 6 * 30
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    (tmp_path / "all.mjpeg").write_bytes(b"".join(embedded(report, "image/jpeg")))
    shown_s = np.divide(media.numbers(media.pictures(tmp_path / "all.mjpeg")), 30)
    assert shown_s == pytest.approx([0.67, 2, 3.33, 4.67, 6, 7.33, 6, 17], abs=0.04)


def test_a_plan_of_segments_alone_gets_an_overview(plan, opened, tmp_path):
    bare = Plan(plan.sources * 2, (Segment(0, 40, 10),), steady=True)
    page = opened(written(bare, tmp_path), PHONE)
    assert page.locator("#relevance, #steps").count() == 0
    assert "not stabilised" in page.locator("figcaption").inner_text()
    assert page.locator("#files td").all_inner_texts() == [NAME, "0:00", NAME, "0:20"]
    assert frame_after_click(page, page.locator(".thumbnail").nth(7)) in range(150, 171)


def test_times_are_also_given_in_the_files_own(plan, opened, tmp_path):
    sources = [tmp_path / "secret-card" / folder / NAME for folder in ("100MEDIA", "101MEDIA")]
    for source in sources:
        source.parent.mkdir(parents=True)
        shutil.copy(plan.sources[0], source)
    steps = Step("Across.", True, ((18, 22),)), Step("Within.", True, ((26, 30),))
    report = written(Plan(sources, (Segment(0, 40, 2),), steps), tmp_path)
    page = opened(report, PHONE)
    assert page.locator(".place").all_inner_texts() == [
        f"100MEDIA/{NAME} 0:18 to 101MEDIA/{NAME} 0:02",
        f"101MEDIA/{NAME} 0:06-0:10",
    ]
    assert frame_after_click(page, page.get_by_text("Within.")) == 6 * 30
    expect(page.locator("#place")).to_have_text(f"101MEDIA/{NAME} 0:06")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert "secret-card" not in report.read_text()


def test_a_reel_with_no_steps_shows_where_its_parts_come_from(plan, opened, tmp_path):
    page = opened(written(Plan(plan.sources, (Segment(2, 3, 1), Segment(12, 15, 1))), tmp_path))
    assert page.locator(".bar b").all_inner_texts() == ["1", "2"]
    assert page.locator(".plot .band").last.get_attribute("d") == "M60.0 0H75.0V100H60.0"
    assert frame_after_click(page, page.locator(".bar b").last) == pytest.approx(13.5 * 30, abs=2)


def test_thumbnails_show_their_steps_and_nothing_that_is_cut(report, tmp_path):
    (tmp_path / "all.mjpeg").write_bytes(b"".join(embedded(report, "image/jpeg")))
    shown_s = np.divide(media.numbers(media.pictures(tmp_path / "all.mjpeg")), 30)
    assert shown_s == pytest.approx([4.67, 6, 7.33, 12.67, 16, 18.33], abs=0.04)


def test_the_preview_is_the_result_with_its_sound(report):
    picture, sound = media.describe(preview(report))["streams"]
    assert picture["duration"] == sound["duration"] == "11.000000"


def test_the_preview_has_the_sound_track_that_was_chosen(tmp_path):
    tones = "-f lavfi -i sine=300:d=1 -f lavfi -i sine=900:d=1 -map 0 -map 1 -map 2"
    media.make(tmp_path / "two.mkv", f"-f lavfi -i color=s=64x48:d=1 {tones}")
    render(Plan((tmp_path / "two.mkv",), (Segment(0, 1, 1),)), tmp_path / "report.html", audio_track=2)
    heard = media.part(media.sound(preview(tmp_path / "report.html")), 0.2, 0.8)
    assert media.pitch_hz(heard) == pytest.approx(900, abs=10)


def test_no_folder_is_named(report):
    for data in (report.read_bytes(), *embedded(report, "video/mp4"), *embedded(report, "image/jpeg")):
        assert b"secret-folder" not in data


def test_a_long_result_makes_a_small_page(plan, tmp_path):
    edges_s = np.linspace(0, 20, 5001).tolist()
    segments = tuple(Segment(a, b, 0.005 + a / 2000) for a, b in pairwise(edges_s))
    curve = Curve(tuple(np.linspace(0, 20, 100_000)), tuple(np.random.default_rng(0).random(100_000)))
    long = replace(plan, segments=segments, relevance=curve)
    report = written(long, tmp_path)
    (picture,) = media.describe(preview(report))["streams"]
    assert int(picture["nb_frames"]) <= 1200
    assert float(picture["duration"]) == pytest.approx(long.length_s, abs=1)
    assert long.length_s > 1800
    assert "without sound" in report.read_text()
    assert report.stat().st_size < 500_000


def test_a_plan_longer_than_its_video_leaves_the_old_file(plan, tmp_path):
    (tmp_path / "report.html").write_text("old")
    with pytest.raises(InputError, match="the video lasts 20 s"):
        written(replace(plan, segments=(Segment(0, 60, 5),)), tmp_path)
    assert (tmp_path / "report.html").read_text() == "old"
