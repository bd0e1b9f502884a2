"""Ranking the moments of one video against each other. Only training the deep network needs torch."""

from textlapse.ranking.clips import Clips, Rated
from textlapse.ranking.ranker import Ranker

__all__ = ["Clips", "Ranker", "Rated"]
