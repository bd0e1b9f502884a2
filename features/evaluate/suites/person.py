"""Following a person: how much of the output is about what a virtual user's posts like."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from features.evaluate import methods
from features.evaluate.measures import following
from features.evaluate.measures.shaking import shaking_at
from features.evaluate.statistics import Measure
from features.evaluate.suites import Row, Run
from features.evaluate.suites.following import Speed, ceiling_row
from features.settings import Settings
from features.store import Store
from features.train.topics import posts_table
from textlapse.core.plan import Plan
from textlapse.pace import Target
from textlapse.text.interests import find_interests
from textlapse.video import Source

TITLE = "Following a person"
BASELINE = "uniform"
NOTES = """\
A programme joins test clips, one in five of them from the category that a virtual user likes. The user's
posts stand among everyday ones, and among complaints about another interest. The clips have too few frames
for a Shaking Ratio, so that comes from the walks, which have no labels; their frames are not stabilised."""
PUBLISHED = """\
Published by Ramos et al. for UT Egocentric at 10x, with F1 averaged over their five concepts:

| | Uniform | MSH | MIFF | Bag of Topics |
|---|---|---|---|---|
| F1 % | 10.9 | 10.6 | 10.5 | 16.7 |
| Speed-up | | 11.4 | 12.0 | 10.1 |
| Shaking Ratio % | 31.1 | 27.0 | 47.1 | 37.2 |

Their MIFF is `faces+miff` above and their Bag of Topics is `topics+miff`, with other models and with a length
that is only a soft target. Joined clips are easier than their unbroken recordings."""
MEASURES = [
    Measure("on_topic", "On-topic %"),
    Measure("f1", "F1 %"),
    Measure("output_speed", "Speed-up", scale=1, digits=2),
    Measure("shaking", "Shaking Ratio %", scale=1),
]

_LIKED_CLIPS = 4
_OTHERS_EACH = 4
_COMPLAINT = "I hate it when {}, so awful"


class Options(Settings, frozen=True):
    methods: list[str]
    speed: Speed
    max_speed: Speed
    programmes: PositiveInt
    """For each interest."""
    liking: PositiveInt
    everyday: NonNegativeInt
    complaints: NonNegativeInt
    """How many posts of each kind a user has."""
    walks: str
    """A pattern for the names of the videos on which shaking is measured."""


@dataclass(frozen=True)
class Case:
    name: str
    benchmarks: tuple[str, ...]
    posts: tuple[str, ...]
    videos: tuple[str, ...]
    liked: tuple[str, ...] = ()
    """The videos that are on topic. A walk has none."""


def cases(run: Run, options: Options) -> Iterator[Case]:
    """Seeded programmes for each interest, and then the walks."""
    videos = run.store.videos()
    clips = videos.query("layout == 'msrvtt' and split == 'test'")
    users = posts_table(run.store).drop_duplicates("interest")
    for interest, category in zip(users.interest, users.category, strict=True):
        own, others = clips.video[clips.category == category], clips.video[clips.category != category]
        count = min(_LIKED_CLIPS, len(own), len(others) // _OTHERS_EACH)
        for number in range(options.programmes if count else 0):
            random = np.random.default_rng([run.seed, int(category), number])
            liked = random.choice(own, count, replace=False).tolist()
            shown = random.permutation([*liked, *random.choice(others, count * _OTHERS_EACH, replace=False)])
            posts = _posts(run.store, interest, options, random)
            yield Case(f"{interest}-{number}", ("all", interest), posts, tuple(shown.tolist()), tuple(liked))
    walks = [name for name in videos.query("layout == 'own'").video if fnmatchcase(name, options.walks)]
    for number, walk in enumerate(walks if len(users) else []):
        interest = users.interest.iloc[number % len(users)]
        posts = _posts(run.store, interest, options, np.random.default_rng([run.seed, number]))
        yield Case(walk, ("walks",), posts, (walk,))


def _posts(store: Store, interest: str, options: Options, random: np.random.Generator) -> tuple[str, ...]:
    written, videos, captions = posts_table(store), store.table("videos"), store.table("captions")
    categories = written.category[written.interest != interest].unique()
    disliked = videos[(videos.split == "train") & videos.category.isin(random.permutation(categories)[:1])]
    kinds = [
        (written.text[written.interest == interest], options.liking),
        (store.table("posts").text, options.everyday),
        (captions.sentence[captions.video.isin(disliked.video)].map(_COMPLAINT.format), options.complaints),
    ]
    return tuple(str(post) for posts, count in kinds for post in random.permutation(posts.tolist())[:count])


def measure(case: Case, run: Run, options: Options) -> list[Row]:
    """A row for each method and, where there are labels, for the ceiling."""
    # The posts take the road that a user's would.
    interests = find_interests(case.posts)
    given = run.job(
        case.videos,
        recording=run.sources(case.videos),
        steps=interests.chief,
        concepts=interests.weights,
        fps=Fraction(following.FRAMES_PER_S),
    )
    edges_s = np.cumsum([0.0, *given.durations_s])
    spans = [(edges_s[n], edges_s[n + 1]) for n, video in enumerate(case.videos) if video in case.liked]
    target = Target.resolve(edges_s[-1], speed=options.speed, max_speed=options.max_speed)

    rows: dict[str, dict[str, float]] = {}
    for name in dict.fromkeys([BASELINE, *options.methods]):
        if not (job := methods.with_method(given, name)):
            continue
        plan = methods.plan(job, target)
        result = following.measure(plan, spans, edges_s[-1], target.max_speed)
        figures = vars(result) if spans else {"shaking": _shaking(job.recording[0], plan)}
        rows[name] = {"shaking": np.nan, "output_speed": result.output_speed} | figures
    if spans:
        rows["ceiling"] = ceiling_row(rows[BASELINE])
    return [
        {"benchmark": benchmark, "method": name, "video": case.name, **row}
        for benchmark in case.benchmarks
        for name, row in rows.items()
    ]


def _shaking(source: Source, plan: Plan) -> float:
    output_s = np.arange(round(plan.length_s * following.FRAMES_PER_S)) / following.FRAMES_PER_S
    return shaking_at(source, plan.source_time(output_s)).ratio
