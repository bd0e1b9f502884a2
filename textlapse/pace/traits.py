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
    needs_scorer: bool = True
    """With no text it looks for highlights. Otherwise it then keeps an even pace."""
