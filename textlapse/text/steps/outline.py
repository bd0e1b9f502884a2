"""Selecting the steps from the blocks of a document."""

from itertools import dropwhile

from textlapse.text.splitting import has_words, whole_sentences
from textlapse.text.steps.blocks import Block, Kind, grouped, majority
from textlapse.text.steps.headings import with_plain_headings, with_step_headings
from textlapse.text.steps.nesting import flatten
from textlapse.text.steps.phrases import listed_parts
from textlapse.text.steps.sections import are_supplies, method_blocks
from textlapse.text.steps.wording import (
    has_imperative,
    is_aside,
    is_imperative,
    is_introduction,
    section_named,
)
from textlapse.text.vocabulary import VERBS


def select_steps(document: list[Block]) -> list[str]:
    """The steps of a document: its list items, else its paragraphs, else its headings."""
    document = [block for block in document if has_words(block.text) or block.kind is Kind.NUMBERED]
    body = with_plain_headings([block for block in document if not _is_aside(block)])
    method, has_method_heading = method_blocks(body)
    flat = [block for block in flatten(with_step_headings(method)) if has_words(block.text)]
    groups = _without_supplies(grouped(flat))
    steps = (
        _list_steps(groups, has_method_heading=has_method_heading)
        or _prose_steps(groups, has_method_heading=has_method_heading)
        or _heading_steps(document)
    )
    if len(steps) > 1 or not steps or steps[0].kind is not Kind.PROSE:
        return [block.text for block in steps]
    sentences = whole_sentences(steps[0].text)
    return [text for text in sentences if not is_aside(text)] if sentences[1:] else listed_parts(sentences[0])


def _is_aside(block: Block) -> bool:
    # In a paragraph, a first sentence such as "Serves 4." does not make the rest an aside.
    if block.kind is Kind.PROSE and ":" not in block.text[:30] and has_imperative(block.text):
        return all(map(is_aside, whole_sentences(block.text)))
    return block.kind is Kind.ASIDE or (block.kind is not Kind.NUMBERED and is_aside(block.text))


def _without_supplies(groups: list[list[Block]]) -> list[list[Block]]:
    """Drop the lists of nouns above the first instructions: they are ingredients or tools."""
    for start, group in enumerate(groups):
        rest = list(dropwhile(lambda block: block.kind is Kind.PROSE and _is_quantity(block.text), group))
        is_numbered = group[0].kind is Kind.NUMBERED and not majority(group, _is_quantity)
        if is_numbered or (majority(rest, has_imperative) and not are_supplies(rest)):
            above = [g for g in groups[:start] if not are_supplies(g) or (len(g) == 1 and _is_subject(g[0]))]
            return [*above, rest, *groups[start + 1 :]]
    return groups


def _is_quantity(text: str) -> bool:
    return text[0].isnumeric() and not has_imperative(text)


def _is_subject(block: Block) -> bool:
    return block.kind is Kind.PROSE and not _is_quantity(block.text)


def _list_steps(groups: list[list[Block]], *, has_method_heading: bool) -> list[Block]:
    """The items of the document's lists and the instructions among them, if lists carry its steps."""
    commands = sum(
        block.kind is Kind.PROSE and has_imperative(block.text) for group in groups for block in group
    )
    for kind in (Kind.NUMBERED, Kind.BULLET):
        lists = [at for at, group in enumerate(groups) if group[0].kind is kind]
        size = sum(len(groups[at]) for at in lists)
        if size > 1 and (kind is Kind.NUMBERED or commands <= 2 * size):
            break
    else:
        return []
    steps = []
    for at, group in enumerate(groups):
        is_among = has_method_heading or lists[0] < at < lists[-1] or (at > lists[0] and group[0].is_item)
        # Just outside a list, only an unmistakable imperative counts: "Preheat the oven."
        is_beside = (at == 0 and lists[0] == 1) or at == lists[-1] + 1
        if (
            group[0].kind is kind
            or (is_among and majority(group, has_imperative))
            or (is_beside and majority(group, _is_imperative_sentence))
        ):
            steps += [block for block in group if block.is_item or not block.text.endswith(":")]
    return steps


def _is_imperative_sentence(text: str) -> bool:
    return text.split()[0].lower() in VERBS and is_imperative(text, strict=True) and text.endswith(".")


def _prose_steps(groups: list[list[Block]], *, has_method_heading: bool) -> list[Block]:
    """The paragraphs or lines, without the introduction under a title."""
    blocks = [block for group in groups for block in group]
    steps = [
        block
        for block in blocks
        if block.kind is not Kind.HEADING and (not block.text.endswith(":") or is_imperative(block.text))
    ]
    if (
        not has_method_heading
        and steps
        and blocks[0].kind is Kind.HEADING
        and majority(steps, has_imperative)
    ):
        return list(dropwhile(lambda block: is_introduction(block.text), steps))
    return steps


def _heading_steps(document: list[Block]) -> list[Block]:
    """Headings alone, or one line that happens to read like a label, are still what the person asked for."""
    worded = [block for block in document if has_words(block.text)]
    if len(worded) > 1 and any(not block.level or section_named(block.text) for block in worded):
        return []
    deepest = max((block.level for block in worded), default=0)
    return [block for block in worded if block.level == deepest]
