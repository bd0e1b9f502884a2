"""Telling a line that was wrapped from one that was ended on purpose."""

import re
from itertools import pairwise

from textlapse.text.splitting import whole_sentences
from textlapse.text.vocabulary import LINKING_WORDS
from textlapse.text.wording import is_finished


def unwrap(lines: list[str], *, among_others: bool) -> list[str]:
    """Join the wrapped lines of a run that has no blank line in it.

    `among_others` says that blank lines divide the text, so that the run is likely to be one paragraph.
    """
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    full = [len(line) + 1 + len(following.split()[0]) > width * 0.9 for line, following in pairs]
    dangles = [line.endswith(",") or line.split()[-1] in LINKING_WORDS for line in lines]
    punctuated = any(map(is_finished, lines)) or len(whole_sentences(" ".join(lines))) > 1
    if re.match(r"[\W\d]*[a-z]", lines[0]):
        # Without capitals, every line looks like the rest of a sentence. Only an even margin shows wrapping.
        stops = sum(map(is_finished, lines[:-1]))
        is_prose = is_finished(lines[-1]) and 2 * stops < len(pairs)
        wrapped = all(full) and (is_prose or (among_others and any(dangles[:-1])))
        return [" ".join(lines)] if wrapped else lines

    def runs_on(index: int) -> bool:
        line, following = pairs[index]
        if is_finished(line):
            return following[0].islower() and len(whole_sentences(f"{line.split()[-1]} {following}")) == 1
        if following[0].islower():
            return punctuated or dangles[index] or (among_others and full[index] and width >= 30)
        return punctuated and (dangles[index] or (full[index] and not following[0].isupper()))

    broken = [runs_on(index) for index in range(len(pairs))]
    # Where some lines are plainly wrapped, so is any other that reaches the margin.
    paragraphs = [lines[0]]
    for index, line in enumerate(lines[1:]):
        if broken[index] or (punctuated and full[index] and any(broken)):
            paragraphs[-1] += f" {line}"
        else:
            paragraphs.append(line)
    return paragraphs
