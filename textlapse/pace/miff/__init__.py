"""Multi-Importance Fast-Forward (Silva et al. 2018): levels of relevance, their rates, a shortest path."""

from textlapse.pace.miff.composer import compose, segments_of
from textlapse.pace.miff.segmentation import levels, runs
from textlapse.pace.miff.speeds import rates

__all__ = ["compose", "levels", "rates", "runs", "segments_of"]
