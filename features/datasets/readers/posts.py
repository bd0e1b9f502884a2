"""Posts labelled negative, neutral or positive: TweetEval."""

from features.datasets.readers.dataset import Dataset
from features.datasets.readers.sheets import read_csv


def tweeteval(data: Dataset) -> None:
    """Posts with their sentiment."""
    for row in read_csv(data.find("sentiment.csv")[0], ("text", "label")).rows.values():
        data.add("posts", dataset=data.name, text=row["text"], sentiment=row["label"])
