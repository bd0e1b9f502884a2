"""What the rest of the program has to know about a style. Its module declares that as `TRAITS`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    cuts: bool = False
    """It has no fast parts, so it leaves out what other styles hurry."""
    slowest: float = 1.0
    """Its lowest speed."""
    steady: bool = False
    """Its plans show exactly the planned frames, stabilised."""
    text_scorer: str = "clip"
    """Its default scorer when there is a text."""
    textless_scorer: str | None = "highlight"
    """Its default scorer when there is none. With None, every moment is as relevant as the next."""
    scorer_family: str = ""
    """If given, it works only with scorers of this `ScorerTraits.family`."""
