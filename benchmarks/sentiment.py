"""Measure the sentiment scorer on TweetEval's labelled posts (Barbieri et al. 2020).

python benchmarks/sentiment.py DATA/tweeteval
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from textlapse.text.interests.sentiment import polarity
from textlapse.text.posts import own_words

LABELS = {"negative": -1, "neutral": 0, "positive": 1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds sentiment.csv, with text and label")
    with (parser.parse_args().data / "sentiment.csv").open(encoding="utf-8", newline="") as file:
        pairs = [(LABELS[row["label"]], polarity(own_words(row["text"]))) for row in csv.DictReader(file)]
    both = Counter(pairs)
    labelled = Counter(label for label, _ in pairs)
    total = len(pairs)
    agreed = sum((label == 1) == (score == 1) for label, score in pairs)
    rows = [
        (
            "Accuracy, three classes",
            sum(both[c, c] for c in labelled) / total,
            max(labelled.values()) / total,
        ),
        ("Mean recall, three classes", sum(both[c, c] / labelled[c] for c in labelled) / 3, 1 / 3),
        ("Accuracy, positive or not", agreed / total, 1 - labelled[1] / total),
        ("Positive posts kept", both[1, 1] / labelled[1], 0),
        ("Neutral posts kept", both[0, 1] / labelled[0], 0),
        ("Negative posts kept", both[-1, 1] / labelled[-1], 0),
    ]
    print(f"| {total:,} posts | Scorer | Always the commonest label |\n|---|---|---|")
    for name, measured, baseline in rows:
        print(f"| {name} | {measured:.1%} | {baseline:.1%} |")


if __name__ == "__main__":
    main()
