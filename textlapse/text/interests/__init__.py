"""A person's interests: the nouns of the positive sentences in their posts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from textlapse import progress
from textlapse.errors import InputError
from textlapse.storage.folders import digest_of_json, features_folder
from textlapse.storage.parquet import Features, kept
from textlapse.text import language_model
from textlapse.text.interests.sentiment import polarity
from textlapse.text.interests.visibility import is_listed_as_visible, visibility
from textlapse.text.splitting import sentences

LATEST_POSTS = 3000
_CHIEF = 8
_MAX_POST_CHARACTERS = 25_000  # The longest that X allows.
_VERSION = 1
"""Of the cache's entries. Raise it when the same posts come to give other interests."""


@dataclass(frozen=True)
class Interest:
    """A noun that the person writes about with pleasure."""

    noun: str
    count: int
    """How often it comes up in positive sentences."""
    weight: float
    """From 0 to 1, where the strongest interest has 1."""


@dataclass(frozen=True)
class Interests:
    """All of a person's interests."""

    ranked: tuple[Interest, ...]
    """The nouns that name something to see, strongest first. There is at least one."""

    @property
    def chief(self) -> tuple[str, ...]:
        """The strongest few, which the summary lists."""
        return tuple(interest.noun for interest in self.ranked[:_CHIEF])

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each noun."""
        return {interest.noun: interest.weight for interest in self.ranked}


def find_interests(posts: Sequence[str]) -> Interests:
    """The interests in the first `LATEST_POSTS` of `posts`, which come latest first.

    They are kept in the feature cache, since finding them takes longer than analysing a short video.
    """
    language_model.require()
    latest = [post[:_MAX_POST_CHARACTERS] for post in posts[:LATEST_POSTS]]
    lists = files("textlapse.text").joinpath("nouns.toml").read_text(encoding="utf-8")
    key = digest_of_json([_VERSION, language_model.edition(), lists, latest])
    table = kept(features_folder() / "interests" / f"{key}.parquet", lambda: _ranked(latest)).columns
    return Interests(tuple(map(Interest, *(table[name].tolist() for name in ("noun", "count", "weight")))))


def _ranked(posts: Sequence[str]) -> Features:
    clauses = [clause for post in posts for clause in _clauses(post)]
    polar_clauses = [(_for_tagging(clause), sign) for clause in clauses if (sign := polarity(clause))]
    liked, disliked = _nouns(polar_clauses)
    nouns = sorted(liked, key=lambda noun: (-liked[noun], noun))
    # A noun with as many negative mentions as positive ones is no interest.
    weights = {
        noun: seen * (liked[noun] - disliked[noun])
        for noun, seen in zip(nouns, visibility(nouns), strict=True)
        if seen and liked[noun] > disliked[noun]
    }
    if not weights:
        raise InputError(
            "The posts show no interest to look for: none speaks well, in English, of something that can be "
            "seen. Say what you like with --text instead."
        )
    order = sorted(weights, key=lambda noun: -weights[noun])
    count, weight = (np.array([table[noun] for noun in order]) for table in (liked, weights))
    return Features({"noun": np.array(order), "count": count, "weight": weight / weight[0]})


def _clauses(post: str) -> Iterator[str]:
    """The parts of a post that each carry one sentiment: "I hate traffic but love my bike" has two."""
    # Hashtags after the last sentence are about that sentence.
    post = re.sub(r"([.!?…\n][\s.!?…]*)((?:#\w+\s*)+)$", r", \2\1", post)
    for line in post.splitlines():
        for sentence in sentences(line):
            yield from re.split(r"(?i) but ", re.sub(r"#(\w+)", _hashtag_words, sentence))


def _hashtag_words(tag: re.Match[str]) -> str:
    return _common_nouns_lowered(re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", tag[1])) + ","


def _for_tagging(clause: str) -> str:
    """The tagger takes words in capitals for proper nouns, and emoji for nouns."""
    if clause.istitle() or clause.isupper():
        clause = _common_nouns_lowered(clause)
    clause = re.sub(r"\b[A-Z]{3,}\b", lambda word: _common_nouns_lowered(word[0]), clause)
    return " ".join(re.sub(r"[^\w\s.,!?;:'\u2019-]", " ", clause).split()).rstrip(",")


def _common_nouns_lowered(text: str) -> str:
    return re.sub(r"\w+", lambda word: word[0].lower() if is_listed_as_visible(word[0]) else word[0], text)


def _nouns(polar_clauses: list[tuple[str, int]]) -> tuple[Counter[str], Counter[str]]:
    """The noun lemmas of the positive clauses, and of the negative ones."""
    liked: Counter[str] = Counter()
    disliked: Counter[str] = Counter()
    with progress.bar("Posts", len(polar_clauses)) as show:
        for done, (clause, sign) in enumerate(
            language_model.load().pipe(polar_clauses, as_tuples=True, batch_size=256)
        ):
            lemmas = (token.lemma_.lower() for token in clause if token.pos_ == "NOUN")
            (liked if sign > 0 else disliked).update(
                noun for noun in lemmas if noun.isalpha() and len(noun) > 1
            )
            show(done + 1)
    return liked, disliked
