"""Finding the headings that have no markup, and the headings that are steps."""

from dataclasses import replace
from itertools import pairwise

from textlapse.text.steps.blocks import LABEL_LEVEL, SECTION_LEVEL, Block, Kind, majority
from textlapse.text.steps.wording import (
    ends_sentence,
    has_imperative,
    is_imperative,
    is_supply,
    section_named,
)


def with_plain_headings(blocks: list[Block]) -> list[Block]:
    """Mark the titles and section names that only their wording and place set apart."""
    has_sentences = majority(blocks[1:], lambda text: ends_sentence(text) or is_imperative(text))
    has_runs = any(not block.follows_gap for block in blocks[2:])
    marked = list(blocks)
    for index, (block, below) in enumerate(pairwise(blocks)):
        if block.is_item and below.indent > block.indent and section_named(block.text):
            marked[index] = replace(block, kind=Kind.HEADING, level=SECTION_LEVEL)
        elif block.kind is Kind.PROSE and not block.text[0].islower() and block.text[-1] not in ".,":
            if index == 0:
                is_heading = _is_title(block.text, below, has_sentences=has_sentences, has_runs=has_runs)
            else:
                is_heading = _is_section_name(block, below, has_sentences=has_sentences)
            if is_heading:
                marked[index] = replace(block, kind=Kind.HEADING, level=LABEL_LEVEL)
    return marked


def _is_title(line: str, below: Block, *, has_sentences: bool, has_runs: bool) -> bool:
    size = len(line.split())
    if size > 12:
        return False
    if below.kind is Kind.HEADING or line.lower().startswith("how to ") or _is_all_caps(line, below):
        return True
    if is_imperative(line, strict=True):
        return False
    if below.is_item or (below.follows_gap and has_runs):
        return True
    if not has_sentences or ends_sentence(line):
        return False
    if is_imperative(line):
        return ends_sentence(below.text) and (below.follows_gap or line.istitle())
    is_name = line.istitle() or (size <= 6 and not line.startswith(("A ", "An ", "The ")))
    return below.follows_gap or (is_name and (has_imperative(below.text) or not is_supply(below.text)))


def _is_section_name(block: Block, below: Block, *, has_sentences: bool) -> bool:
    line = block.text
    if len(line.split()) > 5 or ends_sentence(line) or is_imperative(line) or not line[0].isalpha():
        return False
    is_short = len(line.split()) <= 3
    leads = below.is_item or (is_short and block.follows_gap and has_sentences and has_imperative(below.text))
    return leads or line.startswith("For the ") or _is_all_caps(line, below)


def _is_all_caps(line: str, below: Block) -> bool:
    return len(line) > 4 and line.isupper() and not below.text.isupper()


def with_step_headings(blocks: list[Block]) -> list[Block]:
    """Make steps of headings such as "Chop the onions" that have prose, not a list of steps, under them."""
    if any(block.kind is Kind.NUMBERED for block in blocks):
        return blocks
    for level in sorted({block.level for block in blocks} - {0}, reverse=True):
        peers = {at for at, b in enumerate(blocks) if b.level == level and not section_named(b.text)}
        with_prose = [at for at in peers if at + 1 < len(blocks) and blocks[at + 1].kind is Kind.PROSE]
        if len(with_prose) > 1 and 2 * sum(is_imperative(blocks[at].text) for at in with_prose) > len(peers):
            return [replace(b, kind=Kind.NUMBERED) if at in peers else b for at, b in enumerate(blocks)]
    return blocks
