from dataclasses import dataclass

from features.train.topics import virtual_users
from features.train.topics.virtual_users import User, Users
from tasks.base import named_task
from textlapse.score.topics import clusters


@dataclass(frozen=True)
class Clustering:
    count: int

    @property
    def name(self) -> str:
        return f"{self.count} topics"


@named_task
def cluster(clustering: Clustering, seed: int) -> tuple[clusters.Topics, float]:
    """Fit one number of topics."""
    return clusters.fit(clustering.count, seed)


@named_task
def write_posts(user: User, settings: Users, seed: int) -> tuple[list[str], float]:
    """Train a virtual user, and sample its posts."""
    return virtual_users.write_posts(user, settings, seed)
