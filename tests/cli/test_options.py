"""One declaration serves the command, the keywords and a batch."""

import argparse
import subprocess
import sys
from typing import Annotated, TypedDict

import pytest

from textlapse.cli.options import VERBS, add_options, parse
from textlapse.core.options import Option, options_of, with_defaults


class Example(TypedDict, total=False):
    pin_at: Annotated[list[int], Option("a step", "N", int, default=())]
    music: Annotated[bool, Option("leave it out", default=True)]
    model: Annotated[str, Option("which", choices=("small", "large"), default="small")]


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("", {"pin_at": (), "music": True, "model": "small"}),
        (
            "--pin-at 1 --pin-at 2 --no-music --model large",
            {"pin_at": [1, 2], "music": False, "model": "large"},
        ),
    ],
)
def test_a_declaration_is_all_that_an_option_needs(line, keywords):
    parser = argparse.ArgumentParser()
    add_options(parser, options_of(Example))
    assert with_defaults("example", vars(parser.parse_args(line.split())), Example) == keywords


@pytest.mark.parametrize("verb", VERBS)
def test_help_lists_every_keyword_of_a_verb(verb, capsys):
    with pytest.raises(SystemExit):
        parse([verb, "--help"])
    words = capsys.readouterr().out.replace(",", " ").split()
    for name, option in options_of(VERBS[verb].keywords).items():
        assert option.flag(name) in words


@pytest.mark.parametrize(("flags", "speech"), [([], None), (["--speech"], True), (["--no-speech"], False)])
def test_speech_has_three_states(flags, speech):
    assert parse(["plan", "a", "--speed=2", *flags]).get("speech") is speech


def test_reading_a_command_line_loads_nothing_heavy():
    code = "import sys, textlapse.cli.run as c; c.parse(['plan', 'a', '--speed=2']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "textlapse.keywords" in loaded.split()
    assert not {"numpy", "av", "PIL"} & set(loaded.split())
