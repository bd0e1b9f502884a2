"""Ten times the input takes about ten times the work, counted in calls."""

import cProfile
import pstats

import pytest

from textlapse.text import read_steps

RECIPE = "<h1>Soup</h1><ol><li>Chop the onions.<li>Fry the mince.</ol>"
TEXTS = {
    "comments.html": lambda n: f"<html>{RECIPE}" + "<div class=comment><p>I love it</p></div>" * n,
    "ingredients.md": lambda n: (
        "Ingredients\n" + "Stir the pot.\nEggs.\nSalt.\n" * n + "\n1. Chop the onions.\n2. Fry the mince."
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_work_grows_in_proportion(tmp_path, name):
    def calls(size):
        (tmp_path / name).write_text(TEXTS[name](size))
        profile = cProfile.Profile()
        assert len(profile.runcall(read_steps, tmp_path / name)) == 2
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(300) < 12 * calls(30)
