"""The topics of Bag of Topics, with the elbow curve, and the posts of the virtual users."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from prefect import flow
from pydantic import PositiveInt

from features.datasets.tables import write_table
from features.settings import Settings
from features.store import Store
from features.train.topics import posts_file, topics_file
from features.train.topics.virtual_users import Users, users
from flows.runtime.fanout import fan_out
from flows.runtime.monitor import say, show_table
from tasks.topics import Clustering, cluster, write_posts
from textlapse.text import language_model

_POSTS = pa.schema(dict.fromkeys(["interest", "category", "text"], pa.string()))


class Topics(Settings, frozen=True):
    k: PositiveInt
    elbow: list[PositiveInt]
    users: Users


@flow
def topics(settings: Topics, seed: int) -> None:
    """Cluster the word vectors, and let the virtual users write."""
    language_model.require()
    store = Store(Path.cwd())
    # The largest takes longest, so it starts first.
    counts = sorted({settings.k, *settings.elbow}, reverse=True)
    fitted = dict(zip(counts, fan_out(cluster, [*map(Clustering, counts)], seed), strict=True))
    fitted[settings.k][0].save(topics_file(store))

    people = list(users(store, settings.users.interests))
    written = dict(zip(people, fan_out(write_posts, people, settings.users, seed), strict=True))
    rows = [
        {"interest": user.name, "category": user.category, "text": text}
        for user, (posts, _) in written.items()
        for text in posts
    ]
    write_table(pa.Table.from_pylist(rows, _POSTS), posts_file(store))

    distortion = {count: round(float(fitted[count][1]), 4) for count in sorted(counts)}
    losses = {user.name: round(loss, 3) for user, (_, loss) in written.items()}
    store.write_metrics(
        "topics", {"k": settings.k, "distortion": distortion[settings.k], "user_loss": losses}
    )
    elbow = pd.DataFrame(distortion.items(), columns=["k", "distortion"])
    elbow.to_csv(store.folder("metrics") / "elbow.csv", index=False)
    show_table("Elbow", elbow)
    say(f"topics: {settings.k} topics; {len(rows)} posts by {len(people)} virtual users")
