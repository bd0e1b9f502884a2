"""How the default scorer is fitted: the group `scorer` of params.yaml."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from features.settings import Settings


class Design(Settings, frozen=True):
    """One network's size, and its descent."""

    width: PositiveInt
    blocks: NonNegativeInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat


class Recipe(Settings, frozen=True):
    size: PositiveInt
    """See `Augmenter.examples`."""
    film_s: PositiveFloat
    """A silent recording at least this long is a film, whose pictures can go under another's words."""
    moment: Design
    extent: Design
    presence: Design
    confidence: Design
    absent_weight: PositiveFloat
    """What wrongly finding a step costs, where missing one costs 1."""
    missing_weight: PositiveFloat
    """The same in a narrative that otherwise fits, where the step would take time from real ones."""
