"""One list of steps, as editors, spreadsheets and programs save it."""

import json

import pytest

from textlapse.errors import InputError
from textlapse.text import read_steps

A, B, C = STEPS = ("Chop the onions.", "Fry them, then add the flour.", "Bake for 40 minutes.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("word.txt", f"Lasagne\r\n?\t{A}\r\n?\t{B}\r\n?\t{C}\r\n"),
        ("word.txt", f"Lasagne\r\n§ {A}\r\n§ {B}\r\n§ {C}\r\n"),
        ("textedit.txt", f"Lasagne\n\n\t1.\t{A}\n\t2.\t{B}\u2028\t3.\t{C}"),
        ("pasted.txt", f"Step\xa01:\xa0{A}\nStep\xa02:\xa0{B}\nStep\xa03\u202f: {C}"),
        ("pdf.txt", f"\uff11\uff0e{A}\n\uff12\uff0e{B}\n\uff13\uff0e{C}".replace("fl", "\ufb02")),
        ("docs.txt", f"1. {A}[a]\n2. {B}[1]\n3. {C}\n________________\n[1] From my aunt.\n[a]Is it right?"),
        ("docs.md", f"# **Lasagne**\n\n1\\. {A}  \n2\\. {B}  \n3\\. {C}\n"),
        ("chapters.txt", f"0:45 {A}\n2:10 - {B}\n1:02:30 {C}"),
        ("page.txt", f"<!-- saved from url=(0014)about:internet -->\n<html><ol><li>{A}<li>{B}<li>{C}</ol>"),
        ("excel.txt", f"Step\tInstruction\tMinutes\r\n1\t{A}\t5\r\n2\t{B}\t10\r\n3\t{C}\t40\r\n"),
        ("steps.csv", f'step,instruction\n1,{A}\n2,"{B}"\n3,{C}\n'),
        ("steps.csv", f"sep=;\nLasagne;\n;\nStep;Minutes\n1. {A};5\n2. {B};10\n3. {C};40\n"),
        ("steps.csv", f'1,{A}\n2,"{B}"\n3,{C}\n'),
        ("steps.csv", f'{A}\n"{B}"\n{C}\n'),
        ("steps.csv", f"{A}\n{B}\n{C}\n"),
        ("steps.csv", f'{A},"{B}",{C}\n'),
        ("steps.csv", f'Step,Tip\n{A},A sharp knife makes you cry less\n"{B}",Keep the heat low\n{C},\n'),
        ("steps.csv", f"Step,Time,What to do\nStep 1,5 min,{A}\nStep 2,10 min,{B}\nStep 3,40 min,{C}\n"),
        ("steps.csv", f"Instruction,Prep time,Cook time\n{A},5,0\n{B},1,9\n{C},0,40\n"),
        ("steps.md", f'["Best lasagne"](https://example.com/a)\n\n1. {A}\n2. {B}\n3. {C}\n'),
        ("docs.txt", f"1. {A}[a][b]\n2. {B}\n3. {C}\n[a]Is it right?\n[b]Yes."),
        ("steps.json", json.dumps(STEPS)),
        ("steps.txt", json.dumps(STEPS, indent=1).replace('"\n]', '",\n]')),
        ("steps.json", json.dumps({"title": "Lasagne", "ingredients": ["onions"], "instructions": STEPS})),
        ("steps.json", json.dumps({"steps": [{"text": text, "found": True} for text in STEPS]})),
    ],
    ids=lambda value: value if "\n" not in value and len(value) < 20 else "",
)
def test_every_way_of_saving_gives_the_same_steps(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_steps(tmp_path / name) == STEPS


@pytest.mark.parametrize(
    ("name", "text", "steps"),
    [
        ("a.txt", '["Hello" is said] first\nSit down', ('["Hello" is said] first', "Sit down")),
        ("a.md", f"[1] {A}\n[2] {B}\n[3] Repeat step[2].", (A, B, "Repeat step[2].")),
        ("a.txt", f"1. Set x[1] to zero.\n2. {A}\n[1] {C}", ("Set x[1] to zero.", A, C)),
        ("a.txt", f"Step\t1: {A}\nStep\t2: {C}", (f"Step 1: {A}", f"Step 2: {C}")),
        ("a.tsv", "Action\tOnions\nAction\tFlour", ("Action, Onions", "Action, Flour")),
        ("a.txt", f"Action\t{A}\nThen\t{C}", (f"Action {A}", f"Then {C}")),
        ("a.csv", f"{B}\nAdd the tomatoes, then stir", (B, "Add the tomatoes, then stir")),
        ("a.csv", "dogs,bikes\ncats,waterfalls", ("dogs, bikes", "cats, waterfalls")),
        ("a.csv", B, (B,)),
        (
            "a.csv",
            f"{A}\nFry the onions.\nLights,camera,action",
            (A, "Fry the onions.", "Lights, camera, action"),
        ),
        ("a.csv", f"Step,Description\n{A},Keep them small.\n{C},", (f"{A} Keep them small.", C)),
        (
            "a.txt",
            f"1. {A}\n2. Bake until the timer on the oven shows\n1:30 Then take it out",
            (A, "Bake until the timer on the oven shows 1:30 Then take it out"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_what_only_looks_like_a_header_a_note_or_json_is_read_whole(tmp_path, name, text, steps):
    (tmp_path / name).write_text(text)
    assert read_steps(tmp_path / name) == steps


def test_words_inner_bullets_belong_to_the_step_above(tmp_path):
    (tmp_path / "word.txt").write_text(f"* {A}\no Keep them small.\n* {C}\n")
    assert read_steps(tmp_path / "word.txt") == (f"{A} Keep them small.", C)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("steps.json", json.dumps(STEPS)[:-9], "not valid JSON"),
        ("steps.json", "\n".join(json.dumps({"text": step}) for step in STEPS), "not valid JSON"),
        ("talk.srt", f"1\n00:00:00,500 --> 00:00:01,500\n{A}\n", "holds subtitles"),
        ("lasagne.url", "[InternetShortcut]\nURL=https://example.com/\n", "Save the page"),
        ("cut.webarchive", f"bplist00<html><p>{A}</p>", "not plain text"),
    ],
)
def test_a_file_that_is_no_list_of_steps_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_steps(tmp_path / name)
