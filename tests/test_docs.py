"""The examples in the README and the docs run as they are written, and what they name exists."""

import json
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import textlapse
from textlapse.cli import main
from textlapse.demo import TEXT, write_sample

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "textlapse"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(PACKAGE.glob("weights/*.md"))]
SOURCE_FOLDERS = (".ci", "benchmarks", "docs", "features", "flows", "scripts", "tasks", "tests", "textlapse")
VIDEOS = "long.mp4 lasagne.mp4 ride.mp4 surf.mp4 GX010042.MP4 GX020042.MP4"
POSTS = ["I love my cat, she is wonderful", "Such a lovely cat today", "What a great rocket"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    words = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("textlapse ")]
    # Weights come from a run of the pipeline, and the demo has a test of its own.
    return [line for line in words if "--weights" not in line and line[0] != "demo"]


def programs(page):
    # The others are sketches of modules to write.
    return [code for code in blocks(page, "python") if "textlapse" in code and "BRIGHTNESS" not in code]


def quoted(page):
    """The words in backticks, outside code blocks."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    return " ".join(re.findall(r"`([^`]+)`", prose)).split()


def is_source_path(word):
    """Whether the word is a path from the root or from the package, with no placeholder such as NAME."""
    if not re.fullmatch(r"[a-z0-9_./-]+", word):
        return False
    folder, slash, _ = word.partition("/")
    return word.endswith(".py") or bool(
        slash and folder.strip(".") and (folder in SOURCE_FOLDERS or (PACKAGE / folder).is_dir())
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A folder with everything that the examples name."""
    folder = tmp_path_factory.mktemp("examples")
    first, *others = (folder / name for name in VIDEOS.split())
    write_sample(first, size=(160, 90), fps=5)
    for video in others:
        shutil.copy(first, video)
    (folder / "DCIM").mkdir(exist_ok=True)
    shutil.copy(first, folder / "DCIM")
    for name in ("steps.md", "steps.txt", "recipe.md"):
        (folder / name).write_text(TEXT)
    tweets = [{"tweet": {"full_text": post}} for post in POSTS]
    (folder / "tweets.js").write_text(f"window.YTD.tweets.part0 = {json.dumps(tweets)}")
    (folder / "plan.json").write_text(blocks(ROOT / "docs/reference/plan-file.md", "json")[0])
    return folder


@pytest.fixture
def folder(files, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTLAPSE_CACHE", str(files.with_name("examples-cache")))
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "here"))
    return Path.cwd()


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
@pytest.mark.model
def test_commands_run(page, folder, capsys):
    for line in commands(page):
        assert main([*line, "--overwrite"]) == 0, line
        assert (folder / re.search(r"Wrote (.+?):", capsys.readouterr().out)[1]).stat().st_size


@pytest.mark.parametrize("page", [*filter(programs, PAGES)], ids=lambda page: page.name)
@pytest.mark.model
def test_programs_run(page, folder):
    for code in programs(page):
        exec(compile(code, page.name, "exec"), {})


def test_the_example_plan_lasts_as_long_as_its_page_says(files):
    assert (
        f"{textlapse.read_plan(files / 'plan.json').length_s:g} s above"
        in (ROOT / "docs/reference/plan-file.md").read_text()
    )


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_exist(page):
    paths = filter(is_source_path, [*quoted(page), *" ".join(blocks(page, "sh")).split()])
    assert [path for path in paths if not (ROOT / path).exists() and not (PACKAGE / path).exists()] == []


def test_dotted_names_can_be_imported():
    words = {word for page in PAGES for word in quoted(page)}
    names = [word for word in words if re.fullmatch(r"(textlapse|flows)(\.\w+)+", word)]
    assert "textlapse.keywords" in names
    for name in names:
        pkgutil.resolve_name(name)


def test_the_readme_leads_to_every_page():
    links = re.findall(r"\]\((docs/[^)#]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert {ROOT / link for link in links} == set(ROOT.glob("docs/**/*.md"))
