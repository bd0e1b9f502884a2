import json
import plistlib
from email.message import EmailMessage

import pytest

from textlapse.errors import InputError
from textlapse.text import read_steps

STEPS = ("Chop the onions & garlic.", "Sauté the mince.", "Bake for 40 minutes.")
A, B, C = (step.replace("&", "&amp;") for step in STEPS)
ITEMS = f"<li>{A}</li><li><p>{B}</p></li><li>{C}</li>"
MENU = '<nav>Home</nav><ul><li><a href="/a">Buy the book</a></li><li><a href="/b">Join the club</a></li></ul>'
COMMENTS = '<div id="comments"><ol><li>Add more salt.</li><li>Use a bigger pan.</li></ol></div>'


def step(text, **more):
    return {"@type": "HowToStep", "text": text, **more}


def recipe(instructions):
    return {"@type": "Recipe", "name": "Lasagne", "recipeInstructions": instructions}


def section(name, *steps):
    return {"@type": "HowToSection", "name": name, "itemListElement": list(steps)}


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.fixture
def read(tmp_path):
    def read(body, name="page.html"):
        path = tmp_path / name
        path.write_text(
            f"<!DOCTYPE html><html><head><title>Site</title></head><body>{body}</body></html>", "utf-8"
        )
        return read_steps(path)

    return read


@pytest.mark.parametrize(
    "data",
    [
        recipe([A, B, C]),
        recipe(f"{A} {B} {C}"),
        recipe(f"1. {A}\n2. {B}\n3. {C}"),
        recipe(f"<ol>{ITEMS}</ol>"),
        recipe(["For the sauce:", f"1. {A}", f"&lt;p&gt;2. {B}&lt;/p&gt;", "", f"Step 3: <b>{C}</b>"]),
        recipe([step(A.replace("&", "&amp;"), name="Chop"), step(B), {"@type": "HowToStep", "name": C}]),
        recipe([section("Sauce", step(A), step(B)), section("Oven", step(C))]),
        recipe([step(C, position=10), step(A, position="1"), step(B, position=2)]),
        [{"@type": "WebSite"}, recipe([]), {**recipe([A, B, C]), "@type": ["Recipe", "NewsArticle"]}],
        {"@graph": [recipe([{"@id": "#a"}, step(B), step(C)]), step(A, **{"@id": "#a"})]},
        {"@type": "WebPage", "mainEntity": {"@type": "https://schema.org/HowTo", "step": [A, B, C]}},
        {
            "@type": "HowTo",
            "step": [
                {
                    "@type": "HowToStep",
                    "itemListElement": [{"text": text}, {"@type": "HowToTip", "text": "Sing."}],
                }
                for text in (A, B, C)
            ],
        },
    ],
)
def test_json_ld(read, data):
    broken = '<script type="application/ld+json">{"a": </script>'
    assert read(f"{broken}{script(data)}<p>Read the story of my life.</p>") == STEPS


@pytest.mark.parametrize(
    "inner",
    [
        f'<ol itemprop="recipeInstructions">{ITEMS}</ol>',
        "".join(f'<p itemprop="recipeInstructions">{text}</p>' for text in (A, B, C)),
        "".join(
            f'<div itemprop="step" itemscope itemtype="https://schema.org/HowToStep">'
            f'<b itemprop="name">Go</b><span itemprop="text">{text}</span></div>'
            for text in (A, B, C)
        ),
    ],
)
def test_microdata(read, inner):
    other = "<ol><li>Buy the book.</li><li>Join the club.</li></ol>"
    assert read(f'<div itemscope itemtype="http://schema.org/Recipe">{other}{inner}</div>') == STEPS


@pytest.mark.parametrize(
    "article",
    [
        f"<p>We love it.</p><h2>Ingredients</h2><ul><li>2 onions</li></ul><h2>Method</h2><ol>{ITEMS}</ol>",
        f"<p>{A}</p>\n<p>Sauté\n   the <em>mince</em>.</p><p hidden>Sign in.</p><p>{C}</p>"
        "<script>go()</script>",
        f"<p><b>Ingredients</b></p><p>2 onions<br>1 egg</p><p><b>Method</b></p>"
        f"<p>1. {A}<br>2. {B}<br>3. {C}</p>",
        "".join(f"<h3>Step {n}</h3><img src=x><div>{text}</div>" for n, text in enumerate((A, B, C), 1)),
        "".join(f"<div><span>{n}</span><span>{text}</span></div>" for n, text in enumerate((A, B, C), 1)),
        "<ol>"
        + "".join(f"<li><h3>Step {n}</h3><p>{text}</p></li>" for n, text in enumerate((A, B, C), 1))
        + "</ol>",
    ],
)
@pytest.mark.parametrize("tag", ["article", 'div class="has-sidebar"'])
def test_main_text(read, article, tag):
    body = f"<{tag}><h1>Lasagne</h1>{article}</{tag.split()[0]}>"
    assert read(f'{MENU}{body}{COMMENTS}<p class="cookie">Accept all.</p>') == STEPS


def test_a_page_is_known_by_its_content(read):
    assert read(f"<ol>{ITEMS}</ol>", name="page.txt") == STEPS


def test_a_page_saved_as_a_single_file(tmp_path):
    message = EmailMessage()
    message.add_related(f"<html><ol>{ITEMS}</ol></html>", subtype="html", cte="quoted-printable")
    (tmp_path / "page.mhtml").write_bytes(message.as_bytes())
    assert read_steps(tmp_path / "page.mhtml") == STEPS


def test_a_page_saved_by_safari(tmp_path):
    archive = {"WebMainResource": {"WebResourceData": f"<html><ol>{ITEMS}</ol></html>".encode()}}
    (tmp_path / "page.webarchive").write_bytes(plistlib.dumps(archive, fmt=plistlib.FMT_BINARY))
    assert read_steps(tmp_path / "page.webarchive") == STEPS


@pytest.mark.parametrize("frame", ["{}", "//<![CDATA[\n{};\n//]]>", "<!-- {} -->"])
def test_json_ld_with_trailing_commas_and_comments(read, frame):
    data = json.dumps(recipe([A, B, C])).replace("]}", ", ], // The end.\n}")
    assert read(f'<script type="application/ld+json">{frame.format(data)}</script><p>My life.</p>') == STEPS


def test_json_ld_alone(tmp_path):
    (tmp_path / "recipe.json").write_text(json.dumps(recipe([A, B, C])))
    assert read_steps(tmp_path / "recipe.json") == STEPS


def test_a_page_with_no_text(read):
    with pytest.raises(InputError, match="no steps"):
        read('<div id="app"></div><script>start()</script>')


def test_a_recipe_outranks_a_howto_before_it(read):
    howto = {"@type": "HowTo", "step": ["Peel the onion.", "Halve it."]}
    microdata = f'<div itemscope itemtype="Recipe"><ol itemprop="recipeInstructions">{ITEMS}</ol></div>'
    assert read(script(howto) + script(recipe([A, B, C]))) == read(script(howto) + microdata) == STEPS
