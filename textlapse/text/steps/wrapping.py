"""Undoing hard wrapping, while keeping the line breaks that were meant."""

import re
from itertools import pairwise

from textlapse.text.splitting import whole_sentences
from textlapse.text.steps.wording import ends_sentence
from textlapse.text.vocabulary import LINKING_WORDS


def unwrap(lines: list[str], *, has_blank_lines: bool) -> list[str]:
    """Join the wrapped lines of a run that has no blank line in it.

    `has_blank_lines` says that blank lines divide the text, so that the run is likely to be one paragraph.
    """
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    full = [len(line) + 1 + len(following.split()[0]) > width * 0.9 for line, following in pairs]
    ends_mid_clause = [line.endswith(",") or line.split()[-1] in LINKING_WORDS for line in lines]
    punctuated = any(map(ends_sentence, lines)) or len(whole_sentences(" ".join(lines))) > 1
    if re.match(r"[\W\d]*[a-z]", lines[0]):
        # Without capitals, every line looks like the rest of a sentence. Only an even margin shows wrapping.
        stops = sum(map(ends_sentence, lines[:-1]))
        is_prose = ends_sentence(lines[-1]) and 2 * stops < len(pairs)
        wrapped = all(full) and (is_prose or (has_blank_lines and any(ends_mid_clause[:-1])))
        return [" ".join(lines)] if wrapped else lines

    def runs_on(index: int) -> bool:
        line, following = pairs[index]
        if ends_sentence(line):
            return following[0].islower() and len(whole_sentences(f"{line.split()[-1]} {following}")) == 1
        if following[0].islower():
            return punctuated or ends_mid_clause[index] or (has_blank_lines and full[index] and width >= 30)
        return punctuated and (ends_mid_clause[index] or (full[index] and not following[0].isupper()))

    broken = [runs_on(index) for index in range(len(pairs))]
    # Where some lines are plainly wrapped, so is any other that reaches the margin.
    paragraphs = [lines[0]]
    for index, line in enumerate(lines[1:]):
        if broken[index] or (punctuated and full[index] and any(broken)):
            paragraphs[-1] += f" {line}"
        else:
            paragraphs.append(line)
    return paragraphs
