"""The constants that turn similarities into visits. `benchmarks/tune.py` measures them on training data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LocateSettings:
    """Similarities are on the scale of CLIP's cosines."""

    # Similarity
    neutral_weight: float = 0.62
    """How much of a frame's similarity to neutral prompts is taken off its similarity to every step."""
    scene_s: float = 8.0
    """Samples this near in time count as one scene..."""
    scene_share: float = 0.23
    """...or, if that is less, this share of the recording's length per step..."""
    scene_distance: float = 0.63
    """...provided that they are within this share of the usual cosine distance between samples."""
    pooling: float = 50.0
    """The inverse temperature of log-mean-exp pooling over a scene: 0 is the mean, infinity the maximum."""

    # The log odds that a step is shown at all are a gain on its best similarity above a threshold.
    present_gain: float = 85.0
    present_threshold: float = 0.1415
    chance_weight: float = 0.6
    """How far the threshold rises with what a typical neutral prompt reaches somewhere in the recording."""
    generic_weight: float = 0.092
    """How far it falls for a step that is itself like the neutral prompts, as a bare word is."""
    name_penalty: float = 0.3
    """Log odds against the steps of a text of mere names, which nothing bears out but their own match."""
    found_above: float = 0.5
    """A step less probable than this is reported as not found."""

    # Where it is shown
    sharpness: float = 2.8
    """Log odds per standard deviation of a step's similarity."""
    spread_floor: float = 0.01
    """Keeps that deviation from magnifying noise."""
    activity: float = 6.0
    """Log odds for twice the usual rate of change, in a recording that shows one view..."""
    one_view: float = 0.15
    """...fading over this much cosine distance between its samples."""
    step_gap: float = 0.2
    """Steps in order lie at least this share of an even spacing apart..."""
    same_place: float = 0.12
    """...or, with this weight, describe the same thing."""
    exclusion: float = 0.95
    """How strongly a step in no order avoids a scene that another has claimed."""
    even_odds: float = 0.3
    """The probability gathered in a scene at which a moment there is as often wrong as right."""

    # Visits: thresholds on a step's similarity, normalised from its baseline (0) to its maximum (1)
    edge_threshold: float = 0.55
    """A visit extends while the similarity stays above this share of its peak."""
    subject_threshold: float = 0.6
    """What a subject must reach to count as having come back."""
    return_threshold: float = 0.9
    """What an action must reach, when the steps are in no order."""
    return_distance: float = 0.2
    """A scene within this share of the usual distance from a step's best is judged as a subject."""


DEFAULTS = LocateSettings()
