import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textlapse.core import limits
from textlapse.errors import InputError
from textlapse.text import parse_steps, read_steps

STEPS = ("Chop the onions.", "Brown the mince.", "Bake for 40 minutes.")
A, B, C = STEPS
NUMBERED = f"1. {A}\n2. {B}\n3. {C}\n"
PROSE = f"{A}\n\n{B}\n\n{C}\n"
SUPPLIES = "500 g beef mince\n2 onions, chopped\nBrown sugar\nSalt and pepper\n"
BULLETED_SUPPLIES = "".join(f"- {line}\n" for line in SUPPLIES.splitlines())


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "marker",
    [
        *("{}. ", "{}) ", "({}) ", "{}.", "{}.\t", "{} - ", "{}: ", "{} ", "1. ", "  {}. ", "{}.\n", "#{} "),
        *("Step {}: ", "STEP {}\n", "step {} - ", "**Step {}:** ", "**{}.** ", "## Step {}\n\n", "### {}. "),
        *("- ", "* ", "+ ", "• ", "•\t", "\uf0b7\t", "- [ ] ", "- [x] ", "-", "    ", "\u2013 ", ""),
    ],
)
def test_every_kind_of_list(marker, gap):
    assert parse_steps(gap.join(marker.format(n) + step for n, step in enumerate(STEPS, 1))) == STEPS


@pytest.mark.parametrize(
    "text",
    [
        f"1. {A} 2. {B} 3. {C}",
        f"Method: 1) {A} 2) {B} 3) {C}",
        f"Step 1: {A} Step 2: {B} Step 3: {C}",
        f"1. {A} 2. {B}\n3. {C}",
        f"• {A} • {B} • {C}",
        f"a) {A}\nb) {B}\nc) {C}",
        f"{A} {B} {C}",
        f"Directions: {A} {B} {C}",
        "Chop the onions. Brown the\nmince. Bake for\n40 minutes.",
        "1. Chop the\n   onions.\n2. Brown the\nmince.\n3. Bake for\n   40 minutes.",
        f"Lasagne\n\n{PROSE}",
        f"Roast Chicken\n\n{A} {B} {C}",
        f"Lasagne\n{A}\n{B}\n{C}",
        f"Lasagne\n=======\n\nMethod\n------\n{NUMBERED}",
        f"---\ntitle: Lasagne\ntags:\n  - pasta\n---\n{NUMBERED}",
        f"# Lasagne\n\nMy mother made this every Sunday.\n\n{PROSE}",
        f"# Lasagne\n\nMake this on a Sunday.\n\n{NUMBERED}\nEnjoy!",
        f"# Lasagne\n\n## Ingredients\n{BULLETED_SUPPLIES}\n## Method\n{NUMBERED}\n"
        "## Notes\n1. Freeze it.\n2. Eat it.",
        f"# Lasagne\n\n## Ingredients\n### Sauce\n{BULLETED_SUPPLIES}### Top\n- cheese\n## Cooking\n{PROSE}",
        f"LASAGNE\nServes 4\nPrep time: 10 min\nINGREDIENTS\n{SUPPLIES}METHOD\n{A}\n{B}\n{C}\n"
        "NUTRITION\nFat 9 g",
        f"Lasagne\n\nIngredients:\n{SUPPLIES}\nFor the top:\n50 g cheese\n\n{PROSE}",
        f"Ingredients\n{SUPPLIES}{A}\n{B}\n{C}",
        f"**Ingredients**\n\n{BULLETED_SUPPLIES}\n{NUMBERED}",
        f"You will need:\n1. A pan\n2. A knife\n\nSteps:\n{NUMBERED}",
        f"What you\u2019ll need\n{BULLETED_SUPPLIES}\n- {A}\n- {B}\n- {C}",
        f"Ingredients: mince, onions\nTools: a pan\n{A} {B} {C}",
        f"Lasagne\n\n{SUPPLIES}\n{PROSE}",
        f"{BULLETED_SUPPLIES}\n{NUMBERED}",
        f"{BULLETED_SUPPLIES}\n{A} {B} {C}",
        f"{BULLETED_SUPPLIES}\n- {A}\n- {B}\n- {C}",
        f"*Serves 4 | Prep: 10 min*\n\n{PROSE}\nTip: it freezes well.\n\nCalories: 600",
        f"## Method\n### Make the sauce\n1. {A}\n2. {B}\n### To finish\n1. {C}",
        f"## Method\n{A}\n\n1. {B}\n2. {C}",
        f"For the sauce\n- {A}\n- {B}\nTo finish\n- {C}",
        f"## 1. Sauce\n1. {A}\n2. {B}\n## 2. Oven\n1. {C}",
        f"## Sauce\n{A}\n\n{B}\n## Oven\n{C}",
        f"- Sauce\n  - {A}\n  - {B}\n- Oven\n  - {C}",
        f"1. {A}\n   > Tip: chill them first.\n2. {B}\n   ![the pan](pan.jpg)\n3. {C}\n"
        "<!-- draft -->\n```\nx\n```",
        "1. **Chop** the [onions](https://example.com/a_(b)).[^1]\n2. _Brown_ the `mince`.\n"
        "3. Bake for&nbsp;<b>40</b> minutes.\n\n[^1]: Red ones.",
        f"| # | Do |\n|---|---|\n| 1 | {A} |\n| 2 | {B} |\n| 3 | {C} |",
        f"- Ingredients\n  - mince\n  - onions\n- Steps\n  1. {A}\n  2. {B}\n  3. {C}",
        f"2 cups flour\n1 tsp salt\n{A}\n{B}\n{C}",
        f"## Preparation\n{A}\n## Frying\n{B}\n## Baking\n{C}\n## Our story\nIt began in 1950.",
        f"## Tools\n- Drill\n- Saw\n## Build\n1. {A}\n2. {B}\n## Finishing\n- {C}",
        f"1. {A}\n2. {B}\n\n{C}\n\nLeave a comment!",
        f"Ingredients\n{SUPPLIES}\n{PROSE}\nNotes\nIt freezes well.",
        f"Serves 4. {A} {B} {C} Enjoy!",
        "1. Chop the onions. 2. Brown\nthe mince. 3. Bake for 40\nminutes.",
        pytest.param(f"{NUMBERED}\n![](data:image/png;base64,{'A' * 600_000})", id="picture inside"),
        f"> 1. {A}\n> 2. {B}\n> 3. {C}",
        f"```\n{NUMBERED}```",
        f"\x1b[1mCh\u00adop the\u00a0onions.\x1b[0m\u2028Brown\u200b  the mince.\x07\n{C}",
    ],
)
def test_the_steps_a_person_would_read(text):
    assert parse_steps(text) == STEPS


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("dogs, bikes and waterfalls", ["dogs", "bikes", "waterfalls"]),
        ("dogs, fish and chips, and the sea", ["dogs", "fish and chips", "the sea"]),
        ("a dog on a beach; a red car", ["a dog on a beach", "a red car"]),
        ("chop the onions, fry them, then serve", ["chop the onions", "fry them", "serve"]),
        ("1) chop onions, 2) fry mince", ["chop onions", "fry mince"]),
        ("1. Set to gas mark 2. 2. Bake.", ["Set to gas mark 2.", "Bake."]),
        ("Cut into 1. Divide by 2. Bake.", ["Cut into 1.", "Divide by 2.", "Bake."]),
        ("Holiday\n\nDogs\nBikes", ["Dogs", "Bikes"]),
        ("Dogs\nBikes\nWaterfalls", ["Dogs", "Bikes", "Waterfalls"]),
        ("Dogs\n\nBikes\n\nWaterfalls", ["Dogs", "Bikes", "Waterfalls"]),
        ("- Animals\n  - dogs\n  - cats\n- bikes", ["dogs", "cats", "bikes"]),
        (
            "A man rides a bike\nA dog runs.\nA cat sits.",
            ["A man rides a bike", "A dog runs.", "A cat sits."],
        ),
        ("1. The harbour\n2. A fountain\n\nLeave a comment!", ["The harbour", "A fountain"]),
        (
            "1. Cut the meat against the grain at the mark\n2. Fry",
            ["Cut the meat against the grain at the mark", "Fry"],
        ),
        ("# Dogs", ["Dogs"]),
        ("# Soup\n## Chop onions\n## Fry them", ["Chop onions", "Fry them"]),
        ("1. Mix:\n   - flour\n   - eggs\n2. Bake.", ["Mix: flour, eggs", "Bake."]),
        (
            "1. Make the sauce\n   a. Fry it.\n   b. Stir.\n2. Bake.",
            ["Make the sauce. Fry it. Stir.", "Bake."],
        ),
        ("1. Chop\n\nUse a knife.\n\n2. Fry\n\nUse a pan.", ["Chop. Use a knife.", "Fry. Use a pan."]),
        (
            "# Tyre\n## Remove the wheel\nPull it.\n## Patch the tube\nGlue it.",
            ["Remove the wheel. Pull it.", "Patch the tube. Glue it."],
        ),
        (
            "## Step 1: Chop\nUse a knife.\n## Step 2: Fry\nUse a pan.\n## Tips\nRest.",
            ["Chop. Use a knife.", "Fry. Use a pan."],
        ),
        ("Chop it. Fry it.\n\nBake it.", ["Chop it. Fry it.", "Bake it."]),
        (
            "Heat the oven and then turn it up to\n180. Bake the cake.",
            ["Heat the oven and then turn it up to 180.", "Bake the cake."],
        ),
        ("1.5 cups go in\n2 men stir\n2 men stir", ["1.5 cups go in", "2 men stir", "2 men stir"]),
        (
            "ingredients are shown\ntips\nserves 4 plates",
            ["ingredients are shown", "tips", "serves 4 plates"],
        ),
    ],
)
def test_texts_with_their_own_steps(text, steps):
    assert list(parse_steps(text)) == steps


@pytest.mark.parametrize(
    "phrase",
    [
        *("a fountain", "chop the onions, garlic and celery", "salt and pepper", "a big, brown dog", "tools"),
        *("Paris, France", "a man in a hat, smiling", "cut a 2*4 and a 2*6", "add 1.5 tbsp. oil", "3 dogs"),
        *(
            "lasagne",
            "pad thai",
            "crème brûlée",
            "coq au vin",
            "spaghetti aglio e olio",
            "Día de los Muertos",
        ),
        *(
            "boeuf à la bourguignonne",
            "phở bò tái",
            "dogs 🐕",
            "Antonín Dvořák",
            "ramen ラーメン",
            "Los Angeles",
        ),
        *("Crème brûlée.", "serve the pâté de campagne", "Tour de France", "pasta e fagioli alla veneta"),
    ],
)
def test_a_phrase_is_one_step(phrase):
    assert parse_steps(phrase) == (phrase,)


WORDS = ["a", "the", "2", "man", "and", "is", "cooking", "with", "dogs", "step", "notes", "add", "in", "car"]
caption = st.lists(st.sampled_from(WORDS), min_size=1, max_size=40).map(
    lambda words: " ".join([*words, "on tv"])
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(caption, min_size=2, max_size=12))
def test_one_caption_a_line_is_one_step_a_line(captions):
    assert list(parse_steps("\n".join(captions) + "\n")) == captions


PIECES = [
    *"\n\n\n  #*-_>|:.,;[]()<`\t\x00•é",
    "1. ",
    "2. ",
    "Step 1",
    "Method",
    "Ingredients",
    "Chop the ",
    "dog",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=40).map("".join))
def test_any_text_gives_clean_steps_or_one_line(text):
    try:
        lines = parse_steps(text)
    except InputError as error:
        lines = (str(error),)
    assert lines
    for line in lines:
        assert line == " ".join(line.split()) != ""
        assert not any(unicodedata.category(character) in ("Cc", "Cs") for character in line)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    steps = ("Add ½ cup of crème fraîche.", "Don\u2019t go above 180°C.")
    path = tmp_path / "recipe.txt"
    path.write_bytes(f"1. {steps[0]}{line_end}2. {steps[1]}{line_end}".encode(encoding))
    assert read_steps(path) == steps


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "\x1b[1;31m1.\x1b[0m Sauté the onions\n\x1b[38:5:2m2.\x1b(B\x1b[m Fry them\n",
        "1. Sauté the \x1b]8;;file:///onions\x1b\\onions\x1b]8;;\x1b\\\n\x1b]0;title\x072. Fry them\n",
        "1. Sauté the onions\r\n2. Fry them\r\n\x1a",
    ],
)
def test_a_terminals_codes_do_not_make_a_text_binary(tmp_path, text, encoding):
    path = tmp_path / "recipe.txt"
    path.write_bytes(text.encode(encoding))
    assert read_steps(path) == ("Sauté the onions", "Fry them")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"1.\n2.\n--- ???", "no steps or words"),
        ("🐕🚲".encode(), "no steps or words"),
        (b"# Ingredients\n- 2 eggs\n- flour", "no steps"),
        (b"%PDF-1.4\n1 0 obj\n<< >>\nendobj", "PDF"),
        (b"{\\rtf1\\ansi Chop the onions.}", "RTF"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00" + bytes(range(256)), "Word"),
        (b"\x00\x00\x00\x18ftypmp42" + bytes(200), "binary"),
        (b"Stir it.\n" * (limits.MAX_SENTENCES + 1), "2,000 sentences"),
        (b"Stir it. " * 200_000, "2,000 sentences"),
        ("Нарежьте лук и чеснок".encode("cp1251"), "only English"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_get_one_line(tmp_path, content, cause):
    path = tmp_path / "recipe.txt"
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause) as raised:
        read_steps(path)
    assert "\n" not in str(raised.value)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.md.*No such file"):
        read_steps(tmp_path / "gone.md")
    with pytest.raises(InputError, match="Is a directory"):
        read_steps(tmp_path)


def test_the_limit_itself_is_allowed():
    assert len(parse_steps("Stir it.\n" * limits.MAX_SENTENCES)) == limits.MAX_SENTENCES


def test_an_address_is_not_taken_for_a_phrase():
    with pytest.raises(InputError, match="Save the page"):
        parse_steps("https://example.com/lasagne")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Coupez les oignons.", "French"),
        ("un chien qui court sur la plage", "French"),
        ("1. Zwiebeln schälen und würfeln\n2. Hackfleisch anbraten", "German"),
        ("Cortar las cebollas y el ajo", "Spanish"),
        ("Tagliare le cipolle a fette sottili", "Italian"),
        ("Snijd de uien fijn.", "Dutch"),
        ("Pokrój cebulę w kostkę", "Polish"),
        *[
            (text, "another script")
            for text in ("犬", "собака", "把洋葱切碎, 5 min", "كلب", "สุนัข", "प्याज काटें")
        ],
    ],
)
def test_other_languages_are_refused(text, language):
    with pytest.raises(InputError, match=f"{language}.*only English"):
        parse_steps(text)
