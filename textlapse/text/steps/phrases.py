"""Deciding whether a single line asks for one thing or lists several."""

import re

from textlapse.text.splitting import has_words
from textlapse.text.steps.wording import is_imperative
from textlapse.text.vocabulary import LINKING_WORDS, word_set

# A comma after one of these describes what follows: "a big, brown dog".
_ADJECTIVES = word_set("""
    beautiful big black blue bright brown busy calm clear cold crisp crispy cute dark deep dry empty fast
    fluffy fresh golden gray green grey happy hot huge large little long narrow old pink purple quiet red
    shiny short slow small snowy soft steep sunny tall thick thin tiny warm wet white wide yellow young
""")
_PREPOSITIONS = LINKING_WORDS - {"a", "an", "and", "her", "his", "of", "our", "the", "their", "your"}


def listed_parts(line: str) -> list[str]:
    """The subjects of "dogs, bikes and waterfalls" or the commands of "chop, then fry"; else the line."""
    if len(clauses := _parts(r";|->|→", line)) > 1:
        return clauses
    commands = _parts(r", (?:and )?(?:then )?", line)
    if len(commands) > 1 and all(map(is_imperative, commands)) and all(" " in part for part in commands[:-1]):
        return commands
    subjects = _parts(r", (?:and |or |& )?", line.rstrip("."))
    if len(subjects) < 2 or is_imperative(line):
        return [line]
    if not re.search(r", (?:and|or|&) ", line):
        subjects[-1:] = _parts(r" (?:and|or|&) ", subjects[-1])
    is_place = len(subjects) == 2 and subjects[1][0].isupper()
    return subjects if all(map(_is_noun_phrase, subjects)) and not is_place else [line]


def _parts(separator: str, line: str) -> list[str]:
    parts = [part.strip() for part in re.split(separator, line) if part.strip()]
    return parts if parts and all(map(has_words, parts)) else [line]


def _is_noun_phrase(part: str) -> bool:
    words = part.lower().split()
    has_verb = len(words) > 1 and (
        words[0].endswith("ing") or any(w in ("a", "an", "the") for w in words[1:])
    )
    return (
        len(words) <= 3 and _PREPOSITIONS.isdisjoint(words) and words[-1] not in _ADJECTIVES and not has_verb
    )
