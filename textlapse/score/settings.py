"""The constants that turn similarities into visits. `benchmarks/tune.py` searches them on training clips."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Evidence
    neutral_weight: float = 0.55
    """How much of a frame's likeness to neutral prompts is taken off its likeness to every step."""
    scene_s: float = 10.0
    scene_share: float = 0.35
    scene_distance: float = 0.6
    """Samples count as one scene when this near in time, and in cosine distance."""
    pooling: float = 40.0
    """0 would take the mean over a scene, and infinity its best frame."""
    sharpness: float = 3.0
    spread_floor: float = 0.007
    """Log odds per standard deviation of a step's similarity, and a floor under that deviation."""

    # Log odds that a step is on screen at all: a gain on its similarity above a level
    present_gain: float = 73.0
    present_level: float = 0.135
    chance_weight: float = 0.8
    """How far the level rises with what a typical neutral prompt reaches somewhere in the recording."""
    generic_weight: float = 0.1
    """How far it falls for a step that is itself like the neutral prompts, as a bare word is."""

    # Alignment
    step_gap: float = 0.2
    """Steps in order lie at least this share of an even spacing apart, unless they show one thing."""
    same_place: float = 0.15
    rivalry: float = 0.7
    """How strongly a step avoids a scene that another step has claimed."""
    centring: float = 0.0
    found_above: float = 0.5

    # Visits, as heights between a step's low (0) and its best (1)
    edge_height: float = 0.55
    return_height: float = 0.9
    subject_height: float = 0.6
    return_likeness: float = 0.9
    """A scene this like a step's best one, by cosine, is judged as a subject that has come back."""


DEFAULTS = Settings()
