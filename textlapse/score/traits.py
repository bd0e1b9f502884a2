"""What the rest of the program has to know about a scorer. Its module declares that as `TRAITS`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScorerTraits:
    takes_text: bool = True
    """It needs a text or posts. Otherwise it refuses them."""
    takes_weights: bool = False
    """It is trained, so `--weights` can replace what it has learned."""
    uses_speech: bool = False
    """What is said helps it to find steps, so talk is worth transcribing."""
    family: str = ""
    """The kind of model, for a style that reads more of it than its relevance."""
