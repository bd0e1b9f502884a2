import sys
from types import SimpleNamespace

import pytest

from textlapse import InputError, methods
from textlapse.job import Job
from textlapse.score.traits import ScorerTraits


@pytest.mark.parametrize("has_text", [True, False])
@pytest.mark.parametrize("style", methods.STYLES)
def test_a_styles_default_scorer_fits_it(style, has_text):
    scorer = methods.default_scorer(style, has_text)
    assert methods.fits(scorer, style) if scorer else not has_text


@pytest.mark.parametrize(
    ("request_", "refusal"),
    [
        ({"steps": ("a cat",)}, "loud scorer takes no text"),
        ({"weights": "mine.safetensors"}, "for a trained scorer"),
        ({"style": "agent"}, "needs a VDAN scorer"),
    ],
)
def test_a_new_scorer_is_held_to_what_it_declares(monkeypatch, request_, refusal):
    monkeypatch.setitem(sys.modules, "loudness", SimpleNamespace(TRAITS=ScorerTraits(takes_text=False)))
    monkeypatch.setitem(methods.SCORERS, "loud", "loudness")
    assert methods.settle(Job((), scorer="loud")).scorer == "loud"
    with pytest.raises(InputError, match=refusal):
        methods.settle(Job((), scorer="loud", **request_))
