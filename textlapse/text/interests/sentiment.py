"""The sentiment polarity of a sentence, by VADER's lexicon (Hutto and Gilbert 2014)."""

from functools import cache
from typing import Any

# The threshold that VADER's authors recommend.
_NEUTRAL_BELOW = 0.05


def polarity(sentence: str) -> int:
    """1 for a positive sentence, -1 for a negative one, else 0."""
    # The lexicon spells its negations with a straight apostrophe, and phones type a curly one.
    score: float = _analyser().polarity_scores(sentence.replace("\u2019", "'"))["compound"]
    return (score >= _NEUTRAL_BELOW) - (score <= -_NEUTRAL_BELOW)


@cache
def _analyser() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
